# Read in place of ~/.bashrc. It tells the Studio when the shell is at its prompt, and runs an agent's commands.
# The lines before this one set __studio_folder and __studio_key.
[ -f ~/.bashrc ] && . ~/.bashrc

__studio_prompt() {
  local status=$? entry
  entry=$(HISTTIMEFORMAT='' builtin history 1)
  # An empty line adds nothing to history, nor does a private one. Some start-up files keep those, with their space.
  [[ $entry == "${__studio_seen-}" || $entry =~ ^\ *[0-9]+[*\ ]\ \  ]] && entry=''
  entry=${entry:0:2000}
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
