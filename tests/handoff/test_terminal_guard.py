"""The guard only reads these commands. None is run."""

from pathlib import Path

import pytest

from design_studio_nb.handoff.terminal.guard import refusal

PROJECT = Path("/home/ada/work/app")
REFUSED = {
    "files throughout /home/ada.": ["cd ~ && git clean -xfd", "git -C ~ clean -fd"],
    "everything in /.": [
        "rm -rf /",
        "rm -r -f /*",
        "rm --recursive --force --no-preserve-root //",
        "rm / -Rf",
        "rm --rec /tmp/..",
        "/bin/rm -fr -- /",
        "\\rm -rf '/'",
        "'r'\"m\" -rf $'\\x2f'",
        "r\\\nm -rf /",
        "$(which rm) -rf /",
        'rm -rf "$NEVER_SET/"*',
        "rm -rf ${NEVER_SET:-/}",
        "cd / && rm -rf *",
        "x=/; rm -rf $x",
        'run="rm -rf"; $run /',
        "for d in build /; do rm -rf $d; done",
        "rm -rf 2>/dev/null /",
        "sudo -u root rm -rf /",
        "sudo env A=1 nice -n 5 timeout 9s nohup rm -rf /",
        "A=1 command rm -rf /",
        "time rm -rf /",
        "uv run rm -rf /",
        "conda run -n base rm -rf /",
        "npm exec -- rimraf /",
        'x=""; rm -rf "${x:-/}"',
        "x=build; unset x; rm -rf $x/*",
        "rm -rf $(dirname /tmp)",
        "cd /; cd /tmp/a; cd -; rm -rf *",
        "cd /; pushd /tmp/a; popd; rm -rf *",
        "env -S 'rm -rf /'",
        "bash -lc 'sh -c \"rm -rf /\"'",
        "bash -euo pipefail -c 'rm -rf /'",
        "sh -c 'rm -rf $1' sh /",
        "su -c 'rm -rf /'",
        "eval rm -rf /",
        "trap 'rm -rf /' EXIT",
        "bash <<EOF\nrm -rf /\nEOF",
        "sh <<< 'rm -rf /'",
        "true && (ls | rm -rf /) &",
        'echo "$(rm -rf /)"',
        "echo `rm -rf /`",
        "diff <(rm -rf /) b",
        "if true; then rm -rf /; fi",
        "echo / | xargs rm -rf",
        "echo / | xargs -I {} sh -c 'rm -rf {}'",
        "find / -type f | sort | xargs -n 1 rm",
        "find / -exec rm {} +",
        "chmod -R 777 /",
    ],
    "everything in /home/ada.": [
        "rm -rf ~",
        "rm -rf ~/",
        "rm -rf ~/*",
        "rm -rf ~/.*",
        'rm -rf "$HOME"',
        "rm -rf ${HOME}/",
        "rm -rf ../..",
        "cd; rm -rf .",
        "rm -rf build ~",
        "npx rimraf ~",
    ],
    "everything in /home/ada/work.": ["rm -rf ..", "rm -rf ../*"],
    "everything in /usr.": ["rm -rf /{tmp/x,usr}", "rm -rf /us?"],
    "everything in /home/ada/.ssh": ["rm -rf ~/.ssh", "cd ~ && rm -r .ssh/", "rm -rf ~/.ssh/*", "chmod -R 777 ~/.ssh"],
    "everything in /home/ada/": ["rm -rf ~/.config", "rm -rf ~/Documents/tax", "rm -rf ../other", "rm -rf ~/.s*"],
    "everything in /home/ada/work/app/": ["rm -rf .git", "rm -rf design-studio/"],
    "everything in /": ["rm -rf /etc/ssh", "rm -rf /var/lib/docker", "rm -rf /data", "rm -rf /home/*/.ssh"],
    "delete /": ["rm ~/.ssh/id_ed25519", "rm -f ~/.ssh/*", "unlink ~/.bashrc", "sudo rm /etc/passwd"],
    "every file in /home/ada": ["rm -f ~/*"],
    "overwrite /": ["echo k > ~/.ssh/authorized_keys", "cp a ~/.aws/credentials", "shred ~/.gnupg/k", ": >~/.bashrc"],
    "move /home/ada/.ssh away": ["mv ~/.ssh /tmp/x"],
    "delete files throughout": ["find ~/.ssh -delete", "find ~ -delete", "rsync -a --delete empty/ ~"],
    "move /home/ada away": ["mv ~ /tmp/x"],
    "format": ["mkfs.ext4 /dev/sda1", "sudo wipefs -a /dev/sdb", "yes | fdisk /dev/sda", "diskutil eraseDisk a b c"],
    "overwrite a disk": ["dd if=/dev/zero of=/dev/nvme0n1", "cat a > /dev/sda", "cat a | sudo tee /dev/sda"],
    "history on a remote": [
        "git push --force",
        "git push -uf origin main",
        "git -C app -c a=b push origin +main",
        "git push --force-with-lease=main",
        "git push origin :main",
        "git push --mirror",
        "git commit -m x && git push origin main -f",
    ],
    "stop the machine": ["sudo reboot", "systemctl poweroff"],
    "processes": [":(){ :|:& };:", "kill -9 -1"],
    "cannot be read beforehand": [
        "cat install.txt | sudo bash",
        "base64 -d x | sh -s -- a",
        'sh -c "$(cat x)"',
        'sh -c "ls $(cat x)"',
        'eval "$(echo ls)"',
        'eval "A=$(cat x)"',
        "bash <(cat x)",
        "bash < <(cat x)",
        "cat <<EOF | sh\nls\nEOF",
        "$(printf rm) x",
    ],
    "cannot be parsed": ["echo 'open", "if true; then"],
    "control characters": ["ls\rpwd", "echo \x1b[2K", "echo \u202e"],
    "too long or too deeply nested": ["echo " + "a" * 20_000, "eval " * 12 + "ls", "( " * 2000 + "ls" + " )" * 2000],
}
ALLOWED = [
    "cd web && npm ci && cd - && rm -rf ./*",
    "git clean -xfd",
    "uv run pytest -k reboot",
    "npm run build",
    "npm install && npm test 2>&1 | tail -20",
    "rm -rf node_modules dist/* ./build",
    "rm -rf ~/work/app/build /tmp/build-1 ~/.cache/pip",
    "rm -rf ~/.gradle/caches ../node_modules /var/tmp/x .git/hooks",
    "rm -f .git/index.lock ~/Downloads/a.zip ~/*.tmp",
    "mv ~/Downloads/logo.png assets/",
    "cat ~/.ssh/config > notes.txt; cp ~/.bashrc .",
    "echo 'export A=1' >> ~/.bashrc; echo a | tee -a ~/.profile",
    "rm -rf '~'",
    "rm -f *.log",
    "cd build && rm -rf *",
    "(cd / && ls); rm -rf *",
    'tmp=$(mktemp -d); rm -rf "$tmp"/*',
    'rm -rf "${OUT:?}/"*',
    "echo 'rm -rf /'",
    "grep -rn 'git push --force' docs # rm -rf /",
    "sudo git commit -m 'Never rm -rf /'",
    "cat > notes.md <<'EOF'\nrm -rf /\nEOF",
    "timeout 5 grep mkfs notes.md",
    "command -v fdisk",
    "git push -u origin feature-f --follow-tags",
    "git fetch --force",
    "find . -name '*.pyc' -delete",
    "find src -name '*.tmp' | xargs rm -f",
    "find / -name x -exec ls {} +",
    "find ~ -name x | xargs grep y",
    "dd if=/dev/zero of=blank.img count=1 >/dev/null",
    "chmod -R u+w build",
    "mv report.pdf ~",
    "bash scripts/build.sh",
    "cat data | bash scripts/load.sh",
    "bash --version",
    "source .venv/bin/activate && pytest -q",
    "$(npm bin)/tsc --noEmit",
    "kill -1 4242",
    'for f in src/*.ts; do echo "$f: $(wc -l < "$f")"; done',
    "python -c 'print(\"héllo 世界\")'",
]


@pytest.fixture(autouse=True)
def ada(monkeypatch):
    monkeypatch.setenv("HOME", "/home/ada")


def test_destructive_commands_are_refused_with_their_reason():
    wrong = {
        command[:80]: said
        for reason, commands in REFUSED.items()
        for command in commands
        if reason not in (said := refusal(command, PROJECT) or "allowed")
    }
    assert wrong == {}


def test_everyday_commands_and_lookalikes_are_allowed():
    assert {command: said for command in ALLOWED if (said := refusal(command, PROJECT))} == {}


@pytest.mark.parametrize(("home", "project"), [("/home/ada", "/home/ada"), ("/tmp/ada", "/tmp/ada/.local/app")])
def test_keys_and_settings_stay_guarded_wherever_the_project_lies(monkeypatch, home, project):
    monkeypatch.setenv("HOME", home)
    assert [name for name in (".ssh", ".config") if not refusal(f"rm -rf ~/{name}", Path(project))] == []
    assert refusal("rm -rf build ~/.cache; find build -delete", Path(project)) is None
