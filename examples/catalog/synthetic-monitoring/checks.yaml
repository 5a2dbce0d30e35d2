# All the uptime checks of an existing stack. A check that is taken off this list is deleted.
apiVersion: platform.example.org/v1beta1
kind: GrafanaSyntheticMonitoring
metadata:
  name: exampleminimal # must be the stack's slug
spec:
  stackRef:
    name: exampleminimal
  checks:
    - name: api
      type: http
      target: https://shop.example.org/healthz
      frequencySeconds: 120
      probeNames: [Frankfurt, Ohio]
      http:
        method: GET
      alerts:
        - {name: ProbeFailedExecutionsTooHigh, threshold: 2, period: 10m}
    - name: front-page
      type: browser
      target: https://shop.example.org
      frequencySeconds: 1800
      probeNames: [Frankfurt]
      browser:
        script: |
          import { browser } from "k6/browser";

          export const options = {
            scenarios: { visit: { executor: "shared-iterations", options: { browser: { type: "chromium" } } } },
          };

          export default async function () {
            const tab = await browser.newPage();
            await tab.goto("https://shop.example.org");
            await tab.waitForSelector("main");
            await tab.close();
          }
