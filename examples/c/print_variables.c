/* Prints the variables that PyTorch needs on this machine, each with its reason.
 *
 *   cc -std=c99 print_variables.c $(pkg-config --cflags --libs gpuready)
 */
#include <gpuready.h>
#include <stdio.h>

int main(void) {
  gpuready_answer* answer = gpuready_ask("env", NULL);
  const int status = gpuready_status(answer);
  if (status != GPUREADY_OK) fprintf(stderr, "error: %s\n", gpuready_error(answer));

  for (size_t index = 0; gpuready_variable_name(answer, index) != NULL; ++index) {
    const char* name = gpuready_variable_name(answer, index);
    const char* value = gpuready_variable_value(answer, index);
    printf("# %s\n", gpuready_variable_reason(answer, index));
    if (value != NULL) {
      printf("%s=%s\n", name, value);
    } else {
      printf("# unset %s\n", name);
    }
  }
  gpuready_free(answer);
  return status;
}
