import { homedir } from "node:os";
import { join } from "node:path";

export const runsAsRoot = () => process.getuid?.() === 0;

/** Where downloaded servers are kept, for every data folder of this user. */
export function cacheDir(): string {
  // Root's home is closed to the unprivileged user that the databases run as.
  if (runsAsRoot()) return "/var/cache/weir";
  const platformDefault = process.platform === "darwin" ? "Library/Caches" : ".cache";
  return join(process.env.XDG_CACHE_HOME || join(homedir(), platformDefault), "weir");
}
