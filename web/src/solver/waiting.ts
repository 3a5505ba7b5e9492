// The library waits for a GPU by suspending its stack, which takes JavaScript Promise Integration. In a
// browser without that, these stand-ins let it load. It then keeps to the CPU, and never has to wait.

type Call = (...values: unknown[]) => unknown;

export const canWait = "Suspending" in WebAssembly;

if (!canWait) {
  Object.assign(WebAssembly, {
    Suspending: function (call: Call) {
      return call;
    },
    promising:
      (call: Call) =>
      (...values: unknown[]) =>
        Promise.resolve(call(...values)),
  });
}
