import subprocess
import sys
from xml.etree import ElementTree

from support import PROGRAM, ROOT


def test_the_picture_shows_what_doctor_prints_today():
    drawn = subprocess.check_output([sys.executable, ROOT / "scripts/draw_doctor.py", PROGRAM], encoding="utf-8")
    assert "HSA_OVERRIDE_GFX_VERSION" in "".join(ElementTree.fromstring(drawn).itertext())
    stored = (ROOT / "docs/doctor.svg").read_text(encoding="utf-8")
    assert stored == drawn, "run `python3 scripts/draw_doctor.py > docs/doctor.svg`"
