# Read in place of ~/.bashrc. It tells the Studio when the shell is at its prompt, and runs an agent's commands.
# The lines before this one set __studio_folder, __studio_key and __studio_secret_name.
[ -f ~/.bashrc ] && . ~/.bashrc

# The kernel does not have what a start-up file or the person exports, and must know those secrets to hide them.
__studio_report_secrets() {
  local IFS=$'\n' name value
  for name in $(builtin compgen -e); do
    [[ ${name^^} =~ $__studio_secret_name ]] || continue
    value=${!name:0:8000}
    builtin printf '\033]%s;secret;;%s=%s\007' "$__studio_key" "$name" "${value//[$'\a\e']/}"
  done
}

__studio_prompt() {
  local status=$? entry
  entry=$(HISTTIMEFORMAT='' builtin history 1)
  # An empty line adds nothing to history, nor does a private one. Some start-up files keep those, with their space.
  [[ $entry == "${__studio_seen-}" || $entry =~ ^\ *[0-9]+[*\ ]\ \  ]] && entry=''
  entry=${entry:0:2000}
  __studio_report_secrets
  builtin printf '\033]%s;prompt;%s;%s\007' "$__studio_key" "$status" "${entry//[[:cntrl:]]/ }"
  return $status
}

# Last, because the person's own prompt command may read in the history of their other shells.
__studio_note_history() {
  local status=$?
  __studio_seen=$(HISTTIMEFORMAT='' builtin history 1)
  return $status
}

# Moving the job claims it. The Studio withdraws one by deleting it, so exactly one of the two happens.
__studio_run() {
  command mv -f "$__studio_folder/job" "$__studio_folder/taken" 2>/dev/null || return
  builtin printf '\033]%s;agent;;\007' "$__studio_key"
  "$BASH" "$__studio_folder/taken"
}

HISTCONTROL=ignorespace
PS0=$'\033]'"$__studio_key"$';start;;\007'"${PS0-}"
PROMPT_COMMAND=__studio_prompt$'\n'"${PROMPT_COMMAND-}"$'\n'__studio_note_history
export -n PS0 PROMPT_COMMAND
