import type { ValueType } from "@/lib/values/types";

type ScalarType = Exclude<ValueType, { kind: "json" | "object" | "array" }>;

const INTEGER_NAMES = { 8: "BYTE", 16: "SMALLINT", 32: "INTEGER", 64: "BIGINT" };

/** The spellings that both databases share. */
export function scalarTypeSql(type: ScalarType): string {
  switch (type.kind) {
    case "integer":
      return INTEGER_NAMES[type.bits];
    case "float":
      return type.bits === 64 ? "DOUBLE PRECISION" : "REAL";
    case "decimal":
      return type.size ? `NUMERIC(${type.size.precision}, ${type.size.scale})` : "NUMERIC";
    case "time":
      return "TIMESTAMPTZ";
    case "point":
      return "GEO_POINT";
    case "other":
      return type.name;
    default:
      return type.kind.toUpperCase();
  }
}

/** Reads a scalar type as either catalogue spells it, such as `character varying(20)`. */
export function parseScalarType(sql: string, timePrecision: number): ScalarType {
  const [first, second = 0] = /\((.*?)\)/.exec(sql)?.[1]?.split(",").map(Number) ?? [];
  switch (sql.replace(/\(.*?\)/, "").toLowerCase()) {
    case "boolean":
      return { kind: "boolean" };
    case "byte":
      return { kind: "integer", bits: 8 };
    case "smallint":
      return { kind: "integer", bits: 16 };
    case "integer":
      return { kind: "integer", bits: 32 };
    case "bigint":
      return { kind: "integer", bits: 64 };
    case "real":
      return { kind: "float", bits: 32 };
    case "double precision":
      return { kind: "float", bits: 64 };
    case "numeric":
      return { kind: "decimal", size: first ? { precision: first, scale: second } : undefined };
    case "text":
    case "varchar":
    case "character varying":
    case "character":
      return { kind: "text", maxCharacters: first };
    case "timestamptz":
    case "timestamp with time zone":
    case "timestamp without time zone":
      return { kind: "time", precision: first ?? timePrecision };
    case "date":
      return { kind: "date" };
    case "geo_point":
      return { kind: "point" };
    // The database would cut, round or rewrite these without an error.
    case "name":
      return { kind: "text", maxBytes: 63 };
    case "money":
      return { kind: "decimal", size: { precision: 19, scale: 2 } };
    case "uuid":
      return { kind: "other", name: sql, accepts: /^[\da-f]{8}(-?[\da-f]{4}){3}-?[\da-f]{12}$/i };
    case "ip":
      return { kind: "other", name: sql, accepts: /^(?![0:]+:ffff:)/i };
    case "bit":
      return { kind: "other", name: sql, accepts: new RegExp(`^[01]{${first ?? 1}}$`) };
    case "bit varying":
      return { kind: "other", name: sql, accepts: new RegExp(`^[01]{0,${first ?? ""}}$`) };
    default:
      return { kind: "other", name: sql };
  }
}
