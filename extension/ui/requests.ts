// The window in which the person answers agents' requests.

import { showRequests } from "./cards";

showRequests(() => true);
