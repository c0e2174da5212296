/** The event by which the platform tells the page runtime that an element has pointer listeners. */
export const LISTENS = "tabwire:listens";
/** Fired at the window, for a platform that knows the listeners from inside the page. */
export const WHO_LISTENS = "tabwire-who-listens";
export const POINTER_EVENTS = /^(click|dblclick|mousedown|mouseup|pointerdown|contextmenu|drop)$/;
