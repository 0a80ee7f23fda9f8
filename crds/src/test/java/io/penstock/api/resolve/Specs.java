package io.penstock.api.resolve;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.penstock.api.DatastoreSpec;
import io.penstock.api.SyncJobSpec;
import io.penstock.job.Job;
import java.util.Map;
import java.util.Optional;

/** Specs from YAML. */
final class Specs {
  private static final KubernetesSerialization YAML = new KubernetesSerialization();

  private Specs() {}

  static Job resolve(String moreSpec, ClusterDefaults defaults) {
    String spec =
        moreSpec
            + (moreSpec.contains("source: {") ? "" : "\nsource: {datastore: shop, table: t}")
            + (moreSpec.contains("destination: {") ? "" : "\ndestination: {datastore: warehouse}");
    Map<String, String> datastores =
        Map.of(
            "shop",
            "mysql: {host: shop, database: d, credentials: {secretName: s}}\n"
                + "connectRetries: 4\n"
                + "timeZone: Asia/Tokyo",
            "warehouse",
            "postgres: {host: '::1', database: d, credentials: {secretName: s}}");
    return Resolver.resolve(
        "ns",
        "job",
        YAML.unmarshal(spec, SyncJobSpec.class),
        name ->
            Optional.ofNullable(datastores.get(name))
                .map(yaml -> YAML.unmarshal(yaml, DatastoreSpec.class)),
        defaults);
  }

  static Job resolve(String moreSpec) {
    return resolve(moreSpec, ClusterDefaults.BUILT_IN);
  }
}
