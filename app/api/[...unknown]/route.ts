import { noSuchRoute } from "@/server/http/route";

export { noSuchRoute as DELETE, noSuchRoute as GET, noSuchRoute as POST, noSuchRoute as PUT };
