import { expect, type Page } from "@playwright/test";

/** The console as a user meets it: by role and label. */
export class ConsolePage {
  readonly browserErrors: string[] = [];
  private allowed: RegExp | null = null;

  constructor(readonly page: Page) {
    page.on("pageerror", (error) => this.browserErrors.push(error.message));
    page.on("console", (message) => {
      const text = `${message.text()} (${message.location().url})`;
      if (message.type() === "error" && !this.allowed?.test(text)) this.browserErrors.push(text);
    });
  }

  /** The browser logs every failed request, including those that a test causes on purpose. */
  allowFailedRequests(path: string) {
    this.allowed = new RegExp(`^Failed to load resource.*${path}`);
  }

  button = (name: string | RegExp) => this.page.getByRole("button", { name, exact: true });
  link = (name: string | RegExp) => this.page.getByRole("link", { name, exact: true });
  choice = (name: string) => this.page.getByRole("radio", { name, exact: true });
  field = (label: string) => this.page.getByLabel(label, { exact: true });
  group = (name: string) => this.page.getByRole("group", { name, exact: true });
  editor = (name: string) => this.page.getByRole("textbox", { name, exact: true });
  figure = (name: string) => this.page.getByRole("figure", { name, exact: true });
  figureValue = (name: string) => this.figure(name).getByRole("paragraph");
  dialog = () => this.page.getByRole("dialog");
  alert = () => this.page.getByRole("main").getByRole("alert");
  jobState = () => this.page.getByRole("status", { name: "State" });

  rows = (grid: string) =>
    this.page.getByRole("table", { name: grid, exact: true }).locator("tbody").getByRole("row");

  async open(screen: string) {
    await this.page.getByRole("navigation", { name: "Screens" }).getByText(screen).click();
    await expect(this.page.getByRole("heading", { level: 1 })).toHaveText(screen);
  }

  async openTab(name: string) {
    await this.page.getByRole("navigation", { name: "Tabs" }).getByText(name).click();
  }

  async closeDialog() {
    await this.dialog().getByRole("button", { name: "Close" }).click();
    await expect(this.dialog()).toBeHidden();
  }

  async editorText(name: string): Promise<string> {
    return (await this.editor(name).locator(".cm-line").allTextContents()).join("\n");
  }

  async runSql(sql: string) {
    await this.editor("SQL statement").fill(sql);
    await expect(this.button("Run")).toBeEnabled();
    await this.editor("SQL statement").press("ControlOrMeta+Enter");
  }

  /** Produces through the API, as an application would while the user watches a screen. */
  async produceElsewhere(topic: string, values: string[]) {
    const data = { records: values.map((value) => ({ key: null, value })) };
    await expect(await this.page.request.post(`/api/topics/${topic}/records`, { data })).toBeOK();
  }
}
