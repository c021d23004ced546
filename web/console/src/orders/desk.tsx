import { createContext, type ComponentChildren } from "preact";
import { useContext, useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { causeOf, mayHaveTakenEffect } from "../api/request.js";
import { refreshAll } from "../api/use-poll.js";
import { submitting, Trouble } from "../widgets.js";
import type { Order } from "./orders.js";

const NOTICE_MS = 8000;

const Propose = createContext<((order: Order) => void) | undefined>(undefined);

/** Has each order of a button inside it confirmed, and tells what came of it. The dialog outlives its button. */
export function OrderDesk({ children }: { children: ComponentChildren }) {
  const [order, setOrder] = useState<Order>();
  const [notice, setNotice] = useState<{ text: string }>();
  useEffect(() => {
    const timer = notice && setTimeout(() => setNotice(undefined), NOTICE_MS);
    return () => clearTimeout(timer);
  }, [notice]);
  return (
    <Propose.Provider value={setOrder}>
      {children}
      {order && <Confirmation order={order} done={(text) => setNotice({ text })} closed={() => setOrder(undefined)} />}
      <div class="notice" role="status">
        {notice?.text}
      </div>
    </Propose.Provider>
  );
}

/** The second click of a double click lands on whatever the first has put under the pointer. */
const isRepeat = (click: MouseEvent) => click.detail > 1;

export function OrderButton({ order, disabled }: { order: Order; disabled?: boolean }) {
  const propose = useContext(Propose);
  return (
    <button
      class={order.harmful ? "harmful" : ""}
      disabled={disabled}
      onClick={(click) => isRepeat(click) || propose?.(order)}
    >
      {order.verb}
    </button>
  );
}

function Confirmation({ order, done, closed }: { order: Order; done: (result: string) => void; closed: () => void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [state, setState] = useState<{ waiting?: boolean; error?: string }>({});
  useLayoutEffect(() => dialog.current?.showModal(), []);

  const give = async (text: string) => {
    setState({ waiting: true });
    try {
      done(await order.give(text));
      dialog.current?.close();
    } catch (error) {
      const cause = `${causeOf(error)}.${mayHaveTakenEffect(error) ? " The order may have gone through." : ""}`;
      if (dialog.current?.open) setState({ error: cause });
      else done(`${order.verb}: ${cause}`);
    }
    refreshAll();
  };
  return (
    <dialog ref={dialog} class="card" aria-label={order.question} onClose={closed}>
      <form onSubmit={submitting((field) => void give(field("text")))}>
        <h2>{order.question}</h2>
        <p class="faint">{order.consequence}</p>
        {order.text && (
          <label>
            {order.text.label}
            <input name="text" maxLength={order.text.maxLength} autocomplete="off" required />
          </label>
        )}
        {order.confirmWord && (
          <label>
            Type “{order.confirmWord}” to confirm
            <input
              pattern={order.confirmWord}
              title={order.confirmWord}
              autocomplete="off"
              autocapitalize="none"
              required
            />
          </label>
        )}
        {state.waiting && <p class="faint">Sent. Waiting for the answer…</p>}
        <Trouble cause={state.error} />
        <span class="tools">
          <button type="button" onClick={(click) => isRepeat(click) || dialog.current?.close()}>
            {state.waiting ? "Close" : "Cancel"}
          </button>
          <button
            class={order.harmful ? "primary harmful" : "primary"}
            disabled={state.waiting}
            onClick={(click) => isRepeat(click) && click.preventDefault()}
          >
            {order.verb}
          </button>
        </span>
      </form>
    </dialog>
  );
}
