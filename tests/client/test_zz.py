def test_z(any_space):
    ws = any_space(extra_tools=["bash"])
    print("CHMOD", ws.call("bash", {"command": "echo s > f; chmod 000 f"}), ws.files())
    assert 0
