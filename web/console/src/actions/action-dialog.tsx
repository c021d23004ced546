import { createContext, type ComponentChildren } from "preact";
import { useContext, useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { causeOf, mayHaveTakenEffect } from "../api/request.js";
import { refreshAll } from "../api/use-poll.js";
import { submitting, ErrorMessage } from "../widgets.js";
import type { OperatorAction } from "./operator-actions.js";

const NOTICE_MS = 8000;

const OpenDialog = createContext<((action: OperatorAction) => void) | undefined>(undefined);

/** Shows the confirmation dialog and the result for each `ActionButton` inside it. The dialog outlives its button. */
export function ActionDialogProvider({ children }: { children: ComponentChildren }) {
  const [action, setAction] = useState<OperatorAction>();
  const [notice, setNotice] = useState<{ text: string }>();
  useEffect(() => {
    const timer = notice && setTimeout(() => setNotice(undefined), NOTICE_MS);
    return () => clearTimeout(timer);
  }, [notice]);
  return (
    <OpenDialog.Provider value={setAction}>
      {children}
      {action && (
        <Confirmation action={action} done={(text) => setNotice({ text })} closed={() => setAction(undefined)} />
      )}
      <div class="notice" role="status">
        {notice?.text}
      </div>
    </OpenDialog.Provider>
  );
}

/** The second click of a double click lands on whatever the first has put under the pointer. */
const isRepeat = (click: MouseEvent) => click.detail > 1;

export function ActionButton({ action, disabled }: { action: OperatorAction; disabled?: boolean }) {
  const openDialog = useContext(OpenDialog);
  return (
    <button
      class={action.destructive ? "destructive" : ""}
      disabled={disabled}
      onClick={(click) => isRepeat(click) || openDialog?.(action)}
    >
      {action.verb}
    </button>
  );
}

function Confirmation({
  action,
  done,
  closed,
}: {
  action: OperatorAction;
  done: (result: string) => void;
  closed: () => void;
}) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [state, setState] = useState<{ waiting?: boolean; error?: string }>({});
  useLayoutEffect(() => dialog.current?.showModal(), []);

  const perform = async (text: string) => {
    setState({ waiting: true });
    try {
      done(await action.perform(text));
      dialog.current?.close();
    } catch (error) {
      const cause = `${causeOf(error)}.${mayHaveTakenEffect(error) ? " The action may have gone through." : ""}`;
      if (dialog.current?.open) setState({ error: cause });
      else done(`${action.verb}: ${cause}`);
    }
    refreshAll();
  };
  return (
    <dialog ref={dialog} class="card" aria-label={action.question} onClose={closed}>
      <form onSubmit={submitting((field) => void perform(field("text")))}>
        <h2>{action.question}</h2>
        <p class="faint">{action.consequence}</p>
        {action.text && (
          <label>
            {action.text.label}
            <input name="text" maxLength={action.text.maxLength} autocomplete="off" required />
          </label>
        )}
        {action.confirmWord && (
          <label>
            Type “{action.confirmWord}” to confirm
            <input
              pattern={action.confirmWord}
              title={action.confirmWord}
              autocomplete="off"
              autocapitalize="none"
              required
            />
          </label>
        )}
        {state.waiting && <p class="faint">Sent. Waiting for the answer…</p>}
        <ErrorMessage cause={state.error} />
        <span class="tools">
          <button type="button" onClick={(click) => isRepeat(click) || dialog.current?.close()}>
            {state.waiting ? "Close" : "Cancel"}
          </button>
          <button
            class={action.destructive ? "primary destructive" : "primary"}
            disabled={state.waiting}
            onClick={(click) => isRepeat(click) && click.preventDefault()}
          >
            {action.verb}
          </button>
        </span>
      </form>
    </dialog>
  );
}
