/** Where the server extension answers, under the host's base URL. */
function route(name: string, grant: string): string {
  const { baseUrl = "/" } = JSON.parse(document.getElementById("jupyter-config-data")?.textContent ?? "{}");
  return new URL(`design-studio/${name}/${grant}/`, new URL(baseUrl, location.href)).href;
}

const encoded = (path: string) => path.split("/").map(encodeURIComponent).join("/");

export const fileAddress = (grant: string, path = "") => route("_files", grant) + encoded(path);
export const tabAddress = (grant: string, path: string) => route("_tab", grant) + encoded(path);
