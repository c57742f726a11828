import order_functions
from support import require_program


def test_it_lists_what_list_runs(monkeypatch, tmp_path):
    require_program("valgrind")
    monkeypatch.setattr(order_functions, "SCRIPT", tmp_path / "start_up.ld")
    order_functions.main()
    script = order_functions.SCRIPT.read_text()
    assert "probe_hardware" in script
    assert "run_doctor" not in script
