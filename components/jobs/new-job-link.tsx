import { Plus } from "lucide-react";
import { paths } from "@/components/shell/paths";
import { ButtonLink } from "@/components/ui/button";

export function NewJobLink() {
  return (
    <ButtonLink variant="primary" icon={Plus} href={paths.newJob}>
      New job
    </ButtonLink>
  );
}
