import { clsx } from "clsx";
import { RotateCw } from "lucide-react";
import { ValueLine } from "@/components/records/payload";
import { Button } from "@/components/ui/button";
import { DataGrid, type GridColumn } from "@/components/ui/data-grid";
import { Sentence } from "@/components/ui/sentence";
import { useIsNarrow } from "@/components/ui/use-is-narrow";
import { formatCount, plural } from "@/lib/format/numbers";
import { formatTime } from "@/lib/format/times";
import type { DeadLetter, DeadLetterGroup, LetterSelection } from "@/lib/schemas/repair";
import { originText } from "./origin";

export function GroupGrid({
  groups,
  total,
  chosen,
  onChoose,
  canRedrive,
  onRedrive,
}: {
  groups: DeadLetterGroup[];
  total: number;
  chosen: number | undefined;
  onChoose: (id: number) => void;
  canRedrive: boolean;
  onRedrive: (selection: LetterSelection) => void;
}) {
  const isNarrow = useIsNarrow();
  const columns: GridColumn<DeadLetterGroup>[] = [
    {
      header: "Count",
      width: isNarrow ? 76 : 90,
      numeric: true,
      cell: ({ count }) => formatCount(count),
    },
    {
      header: "Field",
      width: isNarrow ? 100 : 170,
      wraps: true,
      cell: ({ field }) => (
        <span className={field === null ? "text-muted" : "code"}>
          {field ?? "The whole record"}
        </span>
      ),
    },
    {
      header: "Reason",
      width: 170,
      grows: true,
      wraps: true,
      cell: ({ id, problem }) => (
        <span className={clsx(id === chosen && "font-semibold text-accent")}>
          <Sentence text={problem} />
        </span>
      ),
    },
    {
      header: "",
      width: 150,
      minor: true,
      cell: ({ id }) => (
        <div className="-my-1.25 flex justify-end">
          <Button
            variant="ghost"
            icon={RotateCw}
            disabled={!canRedrive}
            onClick={() => onRedrive({ group: id })}
          >
            Redrive group
          </Button>
        </div>
      ),
    },
  ];
  const unlisted = groups.reduce((rest, { count }) => rest - count, total);
  return (
    <DataGrid
      label="Groups"
      columns={columns}
      rows={groups}
      onOpen={({ id }) => onChoose(id)}
      heightClass="max-h-64"
      footer={unlisted > 0 && `Smaller groups hold another ${plural(unlisted, "dead letter")}.`}
    />
  );
}

const LETTER_COLUMNS: GridColumn<DeadLetter>[] = [
  {
    header: "Set aside",
    minor: true,
    width: 166,
    code: true,
    cell: (letter) => <span className="text-muted">{formatTime(letter.setAsideAt)}</span>,
  },
  {
    header: "Reason",
    width: 300,
    grows: true,
    wraps: true,
    cell: (letter) => <Sentence text={letter.reason} />,
  },
  { header: "Topic / partition / offset", minor: true, width: 190, code: true, cell: originText },
  {
    header: "Value",
    minor: true,
    width: 280,
    code: true,
    cell: (letter) => <ValueLine payload={letter.value} />,
  },
];

export function LetterGrid({
  letters,
  onOpen,
}: {
  letters: DeadLetter[];
  onOpen: (letter: DeadLetter) => void;
}) {
  return (
    <DataGrid
      label="Dead letters"
      columns={LETTER_COLUMNS}
      rows={letters}
      onOpen={onOpen}
      footer={letters.length === 0 && "There are none here."}
    />
  );
}
