/** Says why something failed, and is nothing while nothing has. */
export function Failure({ of }: { of: Error | string | null | undefined | false }) {
  if (!of) return null;
  return (
    <p class="notice error failure" role="alert">
      {typeof of === "string" ? of : of.message}
    </p>
  );
}
