"""The deployment's files, read by the real tools and compared with the code."""

import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import kubernetes_validate
import pytest
import yaml

from cluster import compose
from cluster.compose import ROOT, run, tool
from corrag import routes
from corrag.bus import Bus
from corrag.messages import Message
from corrag.settings import Settings
from support.stack import until

OURS = {"gateway", *routes.WORKERS}
SECRETS = re.findall(r"^(\w+)=$", (ROOT / ".env.example").read_text(), re.M)


@pytest.fixture(scope="module")
def manifests():
    kubectl = tool("kubectl", "kubernetes-client")
    done = run(kubectl, "kustomize", ROOT / "deploy/kubernetes", check=True)
    assert not done.stderr
    return list(yaml.safe_load_all(done.stdout))


def of_kind(manifests, kind):
    return {one["metadata"]["name"]: one["spec"] for one in manifests if one["kind"] == kind}


def test_secrets_are_random_private_and_never_replaced(project):
    env = project / ".env"
    written = env.read_text()
    assert len(set(re.findall(r"^\w+=([0-9a-f]{48})$", written, re.M))) == len(SECRETS) == 5
    assert env.stat().st_mode & 0o777 == 0o600
    assert run(project / "deploy/make-env").returncode == 1
    assert env.read_text() == written


@pytest.mark.parametrize("secret", SECRETS)
def test_no_secret_has_a_default(project, tmp_path, secret):
    others = re.sub(rf"(?m)^{secret}=.*", f"{secret}=", (project / ".env").read_text())
    (compose.copy_project(tmp_path) / ".env").write_text(others)
    refused = compose.config(tmp_path)
    assert refused.returncode
    assert "run deploy/make-env" in refused.stderr


def test_only_the_gateway_and_grafana_are_published_and_on_loopback(services):
    published = {name: one["ports"] for name, one in services.items() if "ports" in one}
    hosts = {name: [port["host_ip"] for port in ports] for name, ports in published.items()}
    assert hosts == {"gateway": ["127.0.0.1"], "grafana": ["127.0.0.1"]}


def test_every_service_is_pinned_checked_and_free_to_scale(services):
    for name, one in services.items():
        assert name in {*OURS, "cli"} or re.search(r":v?\d+\.\d+", one["image"])
        assert name == "collector" or "healthcheck" in one
        assert "container_name" not in one
        mounted = [Path(v["source"]) for v in one.get("volumes", []) if v["type"] == "bind"]
        assert all(path.exists() for path in mounted)
    for name in OURS:
        assert services[name]["command"] == ["python", "-m", f"corrag_{name}"]
        assert services[name]["read_only"]
        assert not services[name]["environment"]["GRAFANA_PASSWORD"]


def test_settings_in_env_reach_the_services_and_the_build(project, tmp_path):
    more = "CORRAG_LLM_MODEL=m\nCORRAG_RERANK_MODEL=r\nCORRAG_QDRANT_URL=https://q.test:6333\n"
    (compose.copy_project(tmp_path) / ".env").write_text((project / ".env").read_text() + more)
    gateway = compose.services(tmp_path)["gateway"]
    assert dict(line.split("=") for line in more.split()).items() <= gateway["environment"].items()
    assert gateway["build"]["args"]["CORRAG_RERANK_MODEL"] == "r"


def test_every_setting_that_a_file_names_exists():
    files = [*ROOT.glob("deploy/kubernetes/*"), ROOT / "deploy/Dockerfile"]
    files += [ROOT / name for name in ("docker-compose.yml", ".env.example", "docs/deployment.md")]
    named = {name for one in files for name in re.findall(r"CORRAG_(?!TEST)(\w+)", one.read_text())}
    assert named - {name.upper() for name in Settings.model_fields} == {"URL"}


def test_prometheus_and_alertmanager_accept_their_files(services):
    amtool = shutil.which("amtool")
    assert amtool, "Install Debian's prometheus-alertmanager."
    path = ROOT / "deploy/prometheus/prometheus.yml"
    run(tool("promtool", "prometheus"), "check", "config", path, check=True)
    run(amtool, "check-config", ROOT / "deploy/alertmanager/alertmanager.yml", check=True)
    [found] = yaml.safe_load(path.read_text())["scrape_configs"][0]["dns_sd_configs"]
    assert set(found["names"]) == OURS
    assert {services[name]["environment"]["CORRAG_METRICS_PORT"] for name in OURS} == {
        str(found["port"])
    }


@pytest.mark.parametrize("version", ["1.30", "1.36"])
def test_the_manifests_fit_kubernetes_schemas(manifests, version):
    for one in manifests:
        if not one["apiVersion"].startswith("keda.sh"):
            assert kubernetes_validate.validate(one, version, strict=True) == version


def test_every_pod_runs_composes_command_with_probes_limits_and_time_to_drain(manifests, services):
    deployments = of_kind(manifests, "Deployment")
    assert deployments.keys() == OURS
    for name, deployment in deployments.items():
        pod = deployment["template"]["spec"]
        [container] = pod["containers"]
        assert container["args"] == services[name]["command"]
        probes = [container[f"{kind}Probe"] for kind in ("startup", "readiness", "liveness")]
        ports = {port["name"] for port in container["ports"]}
        assert {probe["httpGet"]["port"] for probe in probes} == ports
        assert container["resources"]["limits"]["memory"]
        assert container["securityContext"]["readOnlyRootFilesystem"]
        assert pod["securityContext"]["runAsNonRoot"]
        assert pod["terminationGracePeriodSeconds"] > Settings().drain_seconds + 10


def test_keda_watches_the_very_lists_that_celery_fills(manifests):
    scaled = of_kind(manifests, "ScaledObject")
    assert {one["scaleTargetRef"]["name"] for one in scaled.values()} == set(routes.WORKERS)
    watched = {t["metadata"]["listName"] for one in scaled.values() for t in one["triggers"]}
    with tempfile.TemporaryDirectory() as folder:
        address = Path(folder, "redis.sock")
        command = [tool("redis-server", "redis-server>=7"), "--port", "0", "--unixsocket", address]
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as redis:
            try:
                until(address.exists)
                bus = Bus("test", Settings(redis_url=f"unix://{address}"))
                for route in (one for one in vars(routes).values() if type(one) is routes.Route):
                    bus.send(Message(), route)
                assert {key.decode() for key in bus.redis.scan_iter(_type="list")} == watched
            finally:
                redis.kill()
