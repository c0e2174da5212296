// The window in which the person answers agents' requests.

import { showRequests } from "./shared/cards";
import "./shared/connection";

showRequests(() => true, "Nothing waits for you.");
