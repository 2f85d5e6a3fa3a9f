import { Controller } from "kubeplan/controller"
import { deploy } from "./plan.ts"
import { webAppCrd } from "./webApp.ts"

export const webApps = Controller.make({ name: "webapp-operator", for: webAppCrd, plan: deploy })
