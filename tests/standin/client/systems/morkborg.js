/** MÖRK BORG 5.0.0. No schema and no damage button: its defence card says what to take off. */

import { healthAt } from "./common.js";

export default { title: "MÖRK BORG", ...healthAt("hp"), init() {} };
