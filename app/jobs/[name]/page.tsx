import { redirect } from "next/navigation";
import { type NamedRoute, nameOf } from "@/components/shell/named-route";
import { paths } from "@/components/shell/paths";

export default async function Page(route: NamedRoute) {
  redirect(paths.job(await nameOf(route)));
}
