import { catalogue } from "../../shared";

export const text = catalogue("terminal", {
  person: "You are driving",
  agent: "The agent is driving",
  nobody: "Nobody is driving",
  ended: "The shell has ended",
  handBack: "Hand back",
  handBackHint: "The agent also gets the terminal after 60 s at an untouched prompt.",
  restart: "Start again",
  interrupt: "Interrupt the command",
  kill: "End the command's process group",
  share: "Share my commands with the agent",
  shareHint: "With each one's exit status and last 20 lines. Start a command with a space to keep it private.",
  leave: "Shift+Esc leaves the terminal",
  input: "Terminal input",
  waiting: "The agent is waiting to run",
  question: "Command approval",
  run: "Run",
  decline: "Decline",
  skipped: "[Some output is not shown]",
  failed: "The terminal cannot start",
});
