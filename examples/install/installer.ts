import { Install } from "kubeplan"
import {
  account,
  backupCrd,
  certificate,
  manager,
  NAMESPACE,
  type Release,
  webhookConfiguration,
} from "./objects.ts"

export const first: Release = { image: "example.invalid/backup:1", versions: ["v1alpha1"] }
export const second: Release = { image: "example.invalid/backup:2", versions: ["v1", "v1alpha1"] }

const certManager: Install.KindRequirement = {
  kinds: ["Certificate", "Issuer"],
  apiVersions: ["cert-manager.io/v1", "cert-manager.io/v1beta1", "certmanager.k8s.io/v1alpha1"],
}

export const steps = (release: Release) => [
  Install.Steps.serverVersion("1.24"),
  Install.Steps.namespace(NAMESPACE),
  Install.Steps.crds([backupCrd(release)]),
  Install.Steps.serviceAccount(account),
  Install.Steps.requiredKind("certificate", { ...certManager, objects: certificate }),
  Install.step("manager", {
    objects: manager(release),
    beforeInstall: [Install.Checks.absent(manager(release))],
    beforeUpgrade: [Install.Checks.exists(manager(release))],
    after: [Install.Checks.sameImages(manager(release))],
  }),
  // Last, so that no request is sent to a webhook that nobody serves yet.
  Install.Steps.requiredKind("webhook", {
    ...certManager,
    objects: (apiVersion) => [webhookConfiguration(apiVersion)],
  }),
]

const options = { set: "backup-operator", namespace: NAMESPACE, prune: true }

export const install = (release: Release) => Install.run("operator", steps(release), options)

export const upgrade = (release: Release) =>
  Install.run("operator", steps(release), { ...options, mode: "upgrade" })

export const verify = (release: Release) => Install.verify(steps(release))
