import { useParams } from "next/navigation";
import { decodeName } from "./named-route";

/** The topic, job or table that the URL names. */
export const useRouteName = () => decodeName(useParams<{ name: string }>().name);
