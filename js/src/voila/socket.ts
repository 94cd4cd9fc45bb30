// One widget's comm, over Jupyter's kernel websocket. It has no timeout: it waits for as long as the kernel exists.
import type { Connection } from "../protocol/kernel";

const RETRY_MS = 1000;

export const randomId = () =>
  [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");

export interface CommData {
  method: string;
  content?: unknown;
  state?: Record<string, unknown>;
}

interface Message {
  channel: string;
  header: { msg_type: string };
  content: { comm_id?: string; data?: CommData; execution_state?: string; comms?: object };
}

class Emitter extends Set<() => void> {
  readonly connect = this.add;
  readonly disconnect = this.delete;

  emit(): void {
    for (const listener of this) listener();
  }
}

export class KernelSocket implements Connection {
  status = "idle";
  /** Messages wait for the first connection, so only a dropped one counts as "connecting". */
  connectionStatus = "connected";
  readonly isDisposed = false;
  readonly statusChanged = new Emitter();
  readonly connectionStatusChanged = new Emitter();
  onData?: (data: CommData) => void;
  private socket!: WebSocket;
  private session = "";
  private answered = false;
  private greeting = 0;
  private readonly unsent: CommData[] = [];

  constructor(
    private readonly kernel: URL,
    private readonly comm: string,
  ) {
    this.open();
  }

  send(data: CommData): void {
    if (this.answered) this.post("comm_msg", { comm_id: this.comm, data });
    else this.unsent.push(data);
  }

  private open(): void {
    this.session = randomId();
    this.socket = new WebSocket(`${this.kernel.href.replace(/^http/, "ws")}/channels?session_id=${this.session}`);
    this.socket.onopen = () => this.greet();
    this.socket.onclose = () => void this.reopen();
    // Only other widgets send binary messages.
    this.socket.onmessage = ({ data }) => typeof data === "string" && this.receive(JSON.parse(data));
  }

  /** Replies are broadcast, and lost until the server has subscribed to them. So ask until a broadcast arrives. */
  private greet(): void {
    this.post("comm_info_request", { target_name: "jupyter.widget" });
    this.greeting = setTimeout(() => this.greet(), RETRY_MS);
  }

  private async reopen(): Promise<void> {
    clearTimeout(this.greeting);
    if (this.answered) this.setConnection("connecting");
    this.answered = false;
    const reply = await fetch(this.kernel).catch(() => null);
    if (reply && [403, 404].includes(reply.status)) this.setStatus("dead");
    else setTimeout(() => this.open(), RETRY_MS);
  }

  private receive({ channel, header, content }: Message): void {
    if (channel === "iopub" && !this.answered) {
      clearTimeout(this.greeting);
      this.answered = true;
      for (const data of this.unsent.splice(0)) this.send(data);
      this.setConnection("connected");
    }
    if (content.execution_state) this.setStatus(content.execution_state);
    // A kernel that has restarted knows nothing of the widget.
    else if (content.comms && !(this.comm in content.comms)) this.setStatus("dead");
    else if (header.msg_type === "comm_msg" && content.comm_id === this.comm) this.onData?.(content.data as CommData);
  }

  private post(type: string, content: object): void {
    const { session } = this;
    const header = { msg_id: randomId(), msg_type: type, session, username: "", date: new Date(), version: "5.3" };
    this.socket.send(JSON.stringify({ channel: "shell", header, parent_header: {}, metadata: {}, content }));
  }

  private setStatus(status: string): void {
    this.status = status;
    this.statusChanged.emit();
  }

  private setConnection(status: string): void {
    if (status === this.connectionStatus) return;
    this.connectionStatus = status;
    this.connectionStatusChanged.emit();
  }
}
