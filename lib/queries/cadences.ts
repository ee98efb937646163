/** Figures that an operator watches move. Workers report at this pace. */
export const POLL_LIVE_MS = 2_000;

/** Lists that change when someone acts. */
export const POLL_LIST_MS = 5_000;

/** Answers that are costly to make or seldom change. */
export const POLL_SLOW_MS = 15_000;
