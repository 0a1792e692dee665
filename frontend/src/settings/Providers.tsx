import { call } from "../api/client";
import type { Provider } from "../api/types.gen";
import { Failure } from "../ui/Failure";
import { useAction } from "../ui/useAction";
import { ConnectForm } from "./ConnectForm";

const keyPlaces: Record<string, string> = {
  environment: "Key from the environment",
  keyring: "Key in the system keyring",
  file: "Key in a file that only you can read",
};

export function Providers({ providers }: { providers: Provider[] }) {
  const ready = providers.filter((provider) => provider.ready);
  const { run, busy, error } = useAction();
  return (
    <>
      <section className="section">
        <h3>Connected</h3>
        {ready.length === 0 ? (
          <p>No provider yet.</p>
        ) : (
          <ul className="plain-list boxed">
            {ready.map(({ name, label, keySource, baseUrl }) => (
              <li key={name} className="provider">
                <span className="dot" />
                <span className="menu-text">
                  <b>{label}</b>
                  <small className="clip">
                    {[keyPlaces[keySource] ?? "No key", baseUrl].filter(Boolean).join(" · ")}
                  </small>
                </span>
                {keySource !== "environment" && (
                  <button
                    type="button"
                    className="button"
                    aria-label={`Disconnect ${label}`}
                    disabled={busy}
                    onClick={() => run(() => call("disconnect", { provider: name }))}
                  >
                    Disconnect
                  </button>
                )}
              </li>
            ))}
          </ul>
        )}
        <Failure error={error} />
      </section>
      <section className="section">
        <h3>Add a provider, or replace a key</h3>
        <ConnectForm />
      </section>
    </>
  );
}
