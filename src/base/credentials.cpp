#include "base/credentials.h"

#include "base/format.h"
#include "base/lists.h"
#include "base/text.h"

namespace gpuready {
namespace {

constexpr std::string_view mask = "****";

std::string_view authority_at(std::string_view text, std::size_t scheme_end) {
  const auto rest = text.substr(scheme_end + 3);
  return rest.substr(0, rest.find_first_of("/ \t\r\n"));
}

std::string percent_encoded(std::string_view text) {
  std::string encoded;
  for (const char c : text) {
    const bool plain = is_alphanumeric(c) || has_text("/:-._~", {&c, 1});
    encoded += plain ? std::string(1, c) : sprint("%{:02X}", static_cast<unsigned char>(c));
  }
  return encoded;
}

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool escape = text[i] == '%' && i + 2 < text.size();
    const auto byte = escape ? parse_number<unsigned char>(text.substr(i + 1, 2), 16) : std::nullopt;
    decoded += byte ? static_cast<char>(*byte) : text[i];
    if (byte) i += 2;
  }
  return decoded;
}

}  // namespace

std::vector<std::string> logins_in(std::string_view text) {
  std::vector<std::string> logins;
  for (auto at = text.find("://"); at != std::string_view::npos; at = text.find("://", at + 1)) {
    const auto authority = authority_at(text, at);
    if (has_text(authority, "@")) add_once(logins, authority.substr(0, authority.rfind('@')));
  }
  return logins;
}

bool has_broken_login(std::string_view url) {
  const auto at = url.find("://");
  if (at == std::string_view::npos || !has_text(url, "@")) return false;
  const auto authority = authority_at(url, at);
  if (has_text(authority, "@")) return authority.find_first_of("#?") < authority.rfind('@');
  if (authority.starts_with('[')) return false;
  return has_text(url.substr(at), " ") ||
         (has_text(authority, ":") && !parse_number<std::uint16_t>(split_once(authority, ':').second));
}

std::string file_url(std::string_view path) {
  return sprint("file://{}{}", path.starts_with('/') ? "" : "/", percent_encoded(path));
}

void Redactor::learn(std::string_view url) {
  const auto add = [this](std::string_view secret) {
    // A shorter one would blot out ordinary words; it is still hidden as part of a URL.
    if (secret.size() < 4) return;
    const auto decoded = percent_decoded(secret);
    for (const auto& form : {std::string(secret), percent_encoded(decoded), decoded}) add_once(secrets_, form);
  };
  for (const auto& login : logins_in(url)) {
    const auto [user, password] = split_once(login, ':');
    add(password.empty() ? user : password);
  }
  for (const auto parameter : split(split_once(url, '?').second, '&')) add(split_once(parameter, '=').second);
}

std::string Redactor::operator()(std::string_view text) const {
  std::string shown(text);
  for (const auto& login : logins_in(text)) shown = replace_all(shown, sprint("://{}@", login), sprint("://{}@", mask));
  for (const auto& secret : secrets_) shown = replace_all(shown, secret, mask);
  return shown;
}

}  // namespace gpuready
