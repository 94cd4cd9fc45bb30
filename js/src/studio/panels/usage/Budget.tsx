import { useSignal } from "@preact/signals";
import { Wallet } from "lucide";
import type { Balance, UsageReport } from "../../../protocol/generated";
import { Button, Failure, fill, useStudio } from "../../shared";
import { Setting } from "../../ui/Setting";
import { useSaving } from "../../ui/useSaving";
import { text } from "./text";

const LIMITS = ["budget_per_run", "budget_per_day", "token_budget_per_run"] as const;

export function Budget({ budget }: { budget: UsageReport["budget"] }) {
  const { kernel } = useStudio();
  const [saving, balanceRequest] = [useSaving(), useSaving()];
  const [balances, busy] = [useSignal<Balance[]>([]), useSignal(false)];

  async function ask() {
    [busy.value, balances.value] = [true, []];
    await balanceRequest.inTurn(async () => (balances.value = await kernel.call("balances", {})));
    busy.value = false;
  }

  return (
    <>
      <p class="muted">{text.budgetHint}</p>
      <div class="settings-grid">
        {LIMITS.map((name) => (
          <Setting
            key={name}
            label={text[name]}
            kind="number"
            hint={text.noLimit}
            value={budget[name]}
            onChange={(value) => saving.inTurn(() => kernel.call("save_settings", { changes: { [name]: value } }))}
          />
        ))}
      </div>
      <Failure of={saving.failure.value} />
      <h3>{text.balance}</h3>
      <p class="muted">{text.balanceHint}</p>
      {balances.value.map(({ provider, amount, currency, of_key }) => (
        <p key={provider + currency} class="row" role="status">
          <span class="grow">{of_key ? fill(text.ofKey, { provider }) : provider}</span>
          <strong>{`${amount.toFixed(2)} ${currency}`}</strong>
        </p>
      ))}
      <Failure of={balanceRequest.failure.value} />
      <div>
        <Button icon={Wallet} busy={busy.value} onClick={ask}>
          {text.checkBalance}
        </Button>
      </div>
    </>
  );
}
