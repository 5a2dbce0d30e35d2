#pragma once

#include "render/base/identity.hpp"

// The kinds that several requests render. A kind that one request renders is declared with that request.
namespace stackvend::types {

// A managed resource of the Grafana provider.
inline ResourceType grafana(const std::string& area, std::string kind, std::string plural) {
  return {area + ".grafana.m.crossplane.io", "v1alpha1", std::move(kind), std::move(plural)};
}

inline const ResourceType kPushSecret{"external-secrets.io", "v1alpha1", "PushSecret", "pushsecrets"};
inline const ResourceType kExternalSecret{"external-secrets.io", "v1", "ExternalSecret", "externalsecrets"};
inline const ResourceType kProviderConfig{"grafana.m.crossplane.io", "v1beta1", "ProviderConfig", "providerconfigs"};
inline const ResourceType kStack = grafana("cloud", "Stack", "stacks");
inline const ResourceType kAccessPolicy = grafana("cloud", "AccessPolicy", "accesspolicies");
inline const ResourceType kPolicyToken = grafana("cloud", "AccessPolicyRotatingToken", "accesspolicyrotatingtokens");
inline const ResourceType kFolder = grafana("oss", "Folder", "folders");
inline const ResourceType kDashboard = grafana("oss", "Dashboard", "dashboards");
inline const ResourceType kDataSource = grafana("oss", "DataSource", "datasources");
inline const ResourceType kPipeline = grafana("fleetmanagement", "Pipeline", "pipelines");

}  // namespace stackvend::types
