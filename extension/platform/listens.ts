/** The event by which the platform tells the page runtime that an element has pointer listeners. */
export const LISTENS = "tabwire:listens";
/** Fired at the window, for a platform that knows the listeners from inside the page. */
export const WHO_LISTENS = "tabwire-who-listens";
export const POINTER_EVENTS = /^(click|dblclick|mousedown|mouseup|pointerdown|contextmenu|drop)$/;
/** Fired at the window of a hidden page, for a platform that can run its overdue frame callbacks and timers. */
export const RUN_FRAME = "tabwire-run-frame";
/** Fired at an element that the page has given the capture of a scripted pointer. */
export const CAPTURES = "tabwire-captures";
