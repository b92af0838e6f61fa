"""A real Prometheus that scrapes a stack, with the deployment's labels and rules."""

import contextlib
import json
import shutil
import subprocess
import time
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import yaml

from support.stack import free_port, until

DEPLOY = Path(__file__).parents[2] / "deploy"


def program(name):
    found = shutil.which(name)
    assert found, "Install Debian's prometheus."
    return found


def panels(dashboard):
    return json.loads((DEPLOY / f"grafana/dashboards/{dashboard}.json").read_bytes())["panels"]


def rules():
    groups = yaml.safe_load((DEPLOY / "prometheus/alerts.yml").read_bytes())["groups"]
    return [rule for group in groups for rule in group["rules"]]


class Prometheus:
    def __init__(self, stack, folder):
        self._folder, self._address = folder, f"127.0.0.1:{free_port()}"
        self._http = httpx.Client(base_url=f"http://{self._address}", timeout=60, trust_env=False)
        config = yaml.safe_load((DEPLOY / "prometheus/prometheus.yml").read_bytes())
        (job,) = config["scrape_configs"]
        self.services = job.pop("dns_sd_configs")[0]["names"]
        job["static_configs"] = [
            {
                "targets": [urlsplit(stack.service(name)["metrics_url"]).netloc],
                "labels": {"__meta_dns_name": name},
            }
            for name in self.services
        ]
        del config["alerting"]
        config["global"] = {"scrape_interval": "1s", "evaluation_interval": "1s"}
        config["rule_files"] = [str(DEPLOY / "prometheus" / one) for one in config["rule_files"]]
        (folder / "prometheus.yml").write_text(yaml.safe_dump(config))

    def __enter__(self):
        options = [f"--web.listen-address={self._address}", "--log.level=warn"]
        # Debian's build would take the machine's own configuration and storage.
        options += ["--config.file=prometheus.yml", "--storage.tsdb.path=data"]
        self._process = subprocess.Popen([program("prometheus"), *options], cwd=self._folder)
        return self

    def __exit__(self, *_):
        self._process.terminate()
        self._process.wait()

    def get(self, path, **parameters):
        response = self._http.get(f"/api/v1/{path}", params=parameters)
        assert response.status_code != 400, response.text
        return response.raise_for_status().json()["data"]

    def values(self, query, at=None):
        found = self.get("query", query=query, time=at or time.time())["result"]
        return [float(one["value"][1]) for one in found]

    def caught_up(self):
        """A time by which every service was scraped anew, and at which no scrape had failed."""

        def sound():
            moment = self._scraped_anew()
            self._scraped_anew()  # a scrape is stored under the time at which it began
            return self.values("sum(up)", moment) == [len(self.services)] and moment

        return until(sound)

    def _scraped_anew(self):
        anew = f"count(timestamp(process_start_time_seconds) > {time.time()})"

        def scraped():
            assert self._process.poll() is None, "Prometheus ended"
            with contextlib.suppress(httpx.HTTPError):
                return self.values(anew) == [len(self.services)]

        until(scraped)
        return time.time()
