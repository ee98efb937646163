/** How slow work tells the user what it is doing, and learns that it is no longer wanted. */
export type Progress = {
  report: (message: string) => void;
  signal?: AbortSignal;
};

export type StartOptions = Progress & {
  /** Each server keeps its files in a subfolder of its own, so several may share this one. */
  dataDir: string;
};

/** Both calls resolve once the server has exited, and may be repeated. */
export type Stoppable = {
  stop: () => Promise<void>;
  /** Ends the server as a crash would. */
  kill: () => Promise<void>;
};

export type LocalDatabase = Stoppable & {
  /** The login `weir`, which is not a superuser. */
  url: string;
  /** A login that can also create users and grant rights. */
  adminUrl: string;
};
