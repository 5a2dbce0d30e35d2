"""Generated overlays give the same requests as the real `kustomize build`."""

import json
import os
import random
import subprocess

import yaml
from harness import ROOT, fleet, program, read_files
from harness.review import write
from harness.support import THOROUGH

API, KIND = "platform.example.org/v1beta1", "GrafanaCloudStackRequest"
SEED = int(os.environ.get("STACKVEND_SEED", "1"))
PRODUCTS = ["applicationObservability", "kubernetesObservability", "databaseObservability"]
SELECTORS = ["tier", "!tier", "tier=a", "tier==b", "tier != a", "tier in (a, c)", "tier notin (b)", "tier,x.io/team=a"]


class Overlay:
    """A base under one to three layers. Some of its patches are wrong on purpose, or by chance."""

    def __init__(self, number):
        self.random = random.Random(f"{SEED}/{number}")
        self.pick, self.id = self.random.choice, f"c{number:03}"
        self.files, self.count = {}, 0
        # For each request, the names and namespaces that it may have had.
        self.history = [[(self.id + letter, self.pick([None, None, "one"]))] for letter in "abc"[: self.pick([2, 3])]]
        self.write(f"bases/{self.id}/0/stacks.yaml", *(self.request(*ids[0]) for ids in self.history))
        layers = self.pick([1, 2, 3])
        self.layer(f"bases/{self.id}/0", "stacks.yaml")
        for level in range(1, layers):
            self.layer(f"bases/{self.id}/{level}", f"../{level - 1}")
        self.layer(f"enabled/{self.id}", f"../../bases/{self.id}/{layers - 1}/")

    def chance(self, share):
        return self.random.random() < share

    def word(self):
        self.count += 1
        return f"w{self.count}"

    def write(self, path, *documents):
        self.files[path] = yaml.safe_dump_all(documents, sort_keys=False)

    def pairs(self):
        return {key: self.pick("abc") for key in ["tier", "x.io/team"] if self.chance(0.6)}

    def plugin(self):
        return {"slug": self.word(), "version": f"1.0.{self.count}"}

    def head(self, name, namespace):
        metadata = {"name": name} | ({"namespace": namespace} if namespace else {})
        return {"apiVersion": API, "kind": KIND, "metadata": metadata}

    def request(self, name, namespace):
        request = self.head(name, namespace)
        request["metadata"] |= {"labels": self.pairs(), "annotations": self.pairs()}
        if self.chance(0.08):
            request["metadata"]["annotations"]["config.kubernetes.io/local-config"] = self.pick(["true", "false", "x"])
        request["spec"] = {
            "displayName": self.word(),
            "slug": name,
            "organization": "americas",
            "region": "prod-us-central-0",
            "usage": "development",
            "changeReference": self.word(),
            "products": {product: self.chance(0.7) for product in PRODUCTS},
            "plugins": [self.plugin() for _ in range(3)],
        }
        return request

    def target(self):
        name, namespace = self.pick(self.pick(self.history))
        choices = {
            "group": ["platform.example.org", "platform.*", "platform.*", "platform"],
            "version": ["v1beta1", "v1.*", "v1"],
            "kind": [KIND, "Grafana.*", "Grafana"],
            "name": [name, name, ".*[ab]", f"{name}|x", self.id],
            "namespace": [namespace or "default", "one|two", "t.*"],
            "labelSelector": SELECTORS,
            "annotationSelector": SELECTORS,
        }
        return {key: self.pick(values) for key, values in choices.items() if self.chance(0.2)}

    def merge(self):
        patch = self.head(*self.pick(self.pick(self.history)))
        if self.chance(0.04):
            return patch | {"$patch": "delete"}
        if self.chance(0.3):
            patch["metadata"][self.pick(["labels", "annotations"])] = {"tier": self.pick(["a", "b", None])}
        products = {self.pick(PRODUCTS): self.pick([True, False, None])}
        if self.chance(0.5):
            products["$patch"] = self.pick(["merge", "replace", "delete"] * 6 + ["wrong"])
        choices = {
            "displayName": [self.word()] * 30 + [{"a": "b"}],
            "changeReference": [self.word(), None],
            "configurationItemReference": [self.word(), None],
            "products": [products] * 8 + [None, {}],
            "plugins": [[self.plugin() for _ in range(size)] for size in (0, 2, 3, 3, 4, 4)],
        }
        return patch | {"spec": {key: self.pick(values) for key, values in choices.items() if self.chance(0.4)}}

    def operation(self):
        item = f"/spec/plugins/{self.pick([0, 0, 1, 1, 2, -1])}"
        text = self.pick(["/spec/displayName", "/spec/changeReference", "/spec/configurationItemReference"])
        return self.pick(
            [
                {"op": "add", "path": self.pick([item, "/spec/plugins/-"]), "value": self.plugin()},
                {"op": "add", "path": text, "value": self.word()},
                {"op": "add", "path": "/spec/products", "value": {self.pick(PRODUCTS): True}},
                {"op": "add", "path": "/metadata/labels", "value": {"tier": "c"}},
                {"op": "replace", "path": item, "value": self.plugin()},
                {"op": "replace", "path": text, "value": self.word()},
                {"op": "remove", "path": self.pick([item, item, f"{item}/version", "/spec/changeReference"])},
                {"op": "move", "from": item, "path": self.pick(["/spec/plugins/0", "/spec/plugins/-"])},
                {"op": "copy", "from": self.pick([f"{item}/slug", "/metadata/name"]), "path": text},
                {"op": "test", "path": "/spec/usage", "value": self.pick(["development"] * 8 + ["other"])},
            ]
        )

    def rename(self):
        ids = self.pick(self.history)
        (old, namespace), new = ids[-1], self.id + self.word()
        ids.append((new, namespace))
        if self.chance(0.5):
            body = [{"op": "replace", "path": path, "value": new} for path in ("/metadata/name", "/spec/slug")]
            return {"target": {"name": old}}, [body]
        body = self.head(new, "ignored") | {"spec": {"slug": new}}
        return {"target": {"name": old}, "options": {"allowNameChange": True}}, [body]

    def patch(self, folder):
        form = self.pick(["named"] * 2 + ["merge"] * 3 + ["json"] * 3 + ["rename"])
        if form == "named":
            entry, documents = {}, [self.merge() for _ in range(self.pick([1, 1, 2]))]
        elif form == "merge":
            entry, documents = {"target": self.target()}, [self.merge()]
        elif form == "json":
            entry, documents = {"target": self.target()}, [[self.operation() for _ in range(self.pick([1, 2, 3]))]]
        else:
            entry, documents = self.rename()
        as_json = len(documents) == 1 and self.chance(0.3)
        text = json.dumps(documents[0]) if as_json else yaml.safe_dump_all(documents)
        if self.chance(0.5):
            return entry | {"patch": text}
        name = self.word() + ".yaml"
        self.files[f"{folder}/{name}"] = text
        return entry | {"path": name}

    def layer(self, folder, below):
        key = "bases" if below.startswith("..") and self.chance(0.2) else "resources"
        layer = {key: [below] * (2 if self.chance(0.01) else 1)}
        layer["patches"] = [self.patch(folder) for _ in range(self.pick([0, 1, 2, 3]))]
        if self.chance(0.3):
            layer["namespace"] = self.pick(["one", "two", "three"])
            for ids in self.history:
                ids.append((ids[-1][0], layer["namespace"]))
        extras = {"labels": [{"pairs": self.pairs()}], "commonLabels": self.pairs(), "commonAnnotations": self.pairs()}
        layer |= {name: value for name, value in extras.items() if self.chance(0.3)}
        if self.chance(0.25):
            layer["components"] = [self.component(folder)]
        self.write(f"{folder}/kustomization.yaml", layer | self.late_fields(folder))

    def component(self, parent):
        name = self.word()
        folder = f"{parent}/{name}"
        component = {"apiVersion": "kustomize.config.k8s.io/v1alpha1", "kind": "Component"}
        if self.chance(0.05):
            component = {}
        if self.chance(0.4):
            self.write(f"{folder}/more.yaml", self.request(self.id + self.word(), None))
            component["resources"] = ["more.yaml"]
        component["patches"] = [self.patch(folder) for _ in range(self.pick([0, 1]))]
        self.write(f"{folder}/kustomization.yaml", component | self.late_fields(folder))
        return name

    def replacement(self):
        name = self.pick(self.pick(self.history))[0]
        paths = ["spec.displayName", "spec.plugins.1.slug", "metadata.name", "spec.plugins.-.version", ""]
        source = {"name": name, "fieldPath": self.pick(paths)}
        if self.chance(0.2):
            source |= {"fieldPath": "spec.region", "options": {"delimiter": "-", "index": self.pick([0, 1, 2, 2, 7])}}
        create = {"create": True}
        fields, options = self.pick(
            [
                (["spec.displayName"], {}),
                (["spec.displayName"], {"delimiter": "w", "index": self.pick([-1, 0, 1, 5])}),
                (["spec.configurationItemReference", "metadata.labels.[x.io/team]"], create),
                (["spec.plugins.*.version"], {"delimiter": ".", "index": 3}),
                (["spec.plugins.[slug=w].version"], {"delimiter": "+", "index": 1}),
            ]
        )
        target = {"select": self.target(), "fieldPaths": fields, "options": options}
        if self.chance(0.3):
            target["reject"] = [self.target()]
        return ({"sourceValue": self.word()} if self.chance(0.15) else {"source": source}) | {"targets": [target]}

    def late_fields(self, folder):
        """A new name comes with the replacement that makes each slug follow it."""
        fields, replacements = {}, [self.replacement() for _ in range(self.pick([0, 0, 1, 2]))]
        if self.chance(0.2):
            fields = {key: text for key, text in (("namePrefix", self.id), ("nameSuffix", "z")) if self.chance(0.7)}
            for ids in self.history:
                ids.append((fields.get("namePrefix", "") + ids[-1][0] + fields.get("nameSuffix", ""), ids[-1][1]))
                select = {"name": ids[-1][0]}
                replacements.append({"source": select, "targets": [{"select": select, "fieldPaths": ["spec.slug"]}]})
        if replacements and self.chance(0.3):
            self.write(f"{folder}/replacements.yaml", replacements)
            replacements = [{"path": "replacements.yaml"}]
        return fields | {"replacements": replacements}


def accepted_specs(stackvend, repo, files):
    """The specs in the ledger after one pass, by overlay and record, and what the pass printed."""
    repo.push(
        read_files(ROOT / "examples/platform", "platform") | files | {"platform/tenants.yaml": "# Any namespace."}
    )
    state = stackvend.scratch / f"state-{len(files)}"
    done = stackvend.run("reconcile", "--repo", repo.url, "--state", state, expect=None)
    assert done.returncode in (0, 1), done.stderr
    specs = {}
    for path, text in repo.files().items():
        if path.startswith("ledger/") and "spec" in (record := json.loads(text)):
            specs.setdefault(record["spec"]["slug"][:4], {})[path] = record["spec"]
    return specs, done.stderr


def test_generated_overlays_equal_kustomize_build(stackvend, git_server, tmp_path):
    kustomize = program("kustomize")
    overlays = [Overlay(number) for number in range(500 if THOROUGH else 100)]
    files = {path: text for overlay in overlays for path, text in overlay.files.items()}
    for path, text in files.items():
        (tmp_path / "tree" / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "tree" / path).write_text(text)
    built, rejected = {}, {}
    for overlay in overlays:
        command = [kustomize, "build", tmp_path / "tree/enabled" / overlay.id]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode == 0:
            built[overlay.id] = done.stdout
        else:
            rejected[overlay.id] = done.stderr

    ours, errors = accepted_specs(stackvend, git_server.create("overlays"), files)
    plain = {f"enabled/{name}/built.yaml": text for name, text in built.items()}
    theirs, plain_errors = accepted_specs(stackvend, git_server.create("plain"), plain)

    for overlay in overlays:
        name = overlay.id
        said = [line for line in errors.splitlines() if f"/{name}/" in line and "UnreadFile" not in line]
        assert ours.get(name) == theirs.get(name), (name, said, rejected.get(name))
        assert bool(said) == (name in rejected or f"/{name}/" in plain_errors), (name, said, rejected.get(name))
    # An overlay counts only if every request that it builds was accepted, and so compared.
    whole = [name for name in theirs if len(theirs[name]) == built[name].count(f"kind: {KIND}")]
    print(f"{len(built)} built, {len(whole)} compared whole, {len(rejected)} rejected")
    assert len(whole) >= len(overlays) * 0.4
    assert len(rejected) >= len(overlays) * 0.06


def test_the_example_overlay_equals_kustomize_build(stackvend, tmp_path):
    command = [program("kustomize"), "build", ROOT / "examples/enabled/payments"]
    built = subprocess.run(command, capture_output=True, check=True).stdout
    for path, text in (read_files(ROOT / "examples/platform", "platform") | {"enabled/a/built.yaml": built}).items():
        (tmp_path / "plain" / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "plain" / path).write_bytes(text)
    expected = stackvend.json("render", tmp_path / "plain", "-o", "json")
    children = stackvend.json("render", ROOT / "examples", "-o", "json")
    assert expected
    assert [child for child in children if "paymentsdev" in json.dumps(child)] == expected


def test_a_scaffolded_kustomization_is_accepted_as_by_kustomize(stackvend, tmp_path):
    lists = """buildMetadata components configMapGenerator configurations crds generators helmCharts images
        patchesJson6902 patchesStrategicMerge replacements replicas secretGenerator transformers validators vars"""
    idle = {name: [] for name in lists.split()} | {"namePrefix": "", "nameSuffix": None, "openapi": {}}
    idle |= {"metadata": {"name": "a"}, "generatorOptions": {"immutable": True}, "sortOptions": {"order": "fifo"}}
    file = "enabled/alpha/kustomization.yaml"
    tree = write(tmp_path / "tree", fleet.policy() | fleet.stack("alpha", "team"))
    plain = stackvend.run("render", tree).stdout

    write(tree, {file: yaml.safe_dump(idle | {"resources": ["stack.yaml"]})})
    built = subprocess.run([program("kustomize"), "build", tree / "enabled/alpha"], check=True, capture_output=True)
    assert yaml.safe_load(built.stdout) == yaml.safe_load((tree / "enabled/alpha/stack.yaml").read_text())
    assert stackvend.run("render", tree).stdout == plain

    write(tree, {file: yaml.safe_dump(idle)})
    assert "EmptyKustomization" in stackvend.run("check", tree, expect=1).stderr
