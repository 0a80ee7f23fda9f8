package io.penstock.cli.importing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.penstock.api.DatastoreSpec;
import io.penstock.api.StoreSpecs;
import io.penstock.cli.manifest.ManifestPrinter;
import io.penstock.cli.manifest.SpecReader;
import io.penstock.job.Digests;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.commons.lang3.StringUtils;

/** The Datastores of all imported jobs, each once. */
final class Datastores {
  /**
   * A Datastore that a job needs.
   *
   * @param kind the field of its spec, such as mysql
   * @param login the keys of its Secret, whose values may be unknown; none if it needs no Secret
   */
  record Wish(String name, String kind, ObjectNode address, Map<String, Optional<String>> login) {}

  private record Identity(String kind, JsonNode address, Map<String, Optional<String>> login) {}

  private final boolean withSecrets;
  private final ResourceNames names = new ResourceNames();
  private final Map<Identity, String> nameByIdentity = new HashMap<>();
  private final Map<String, String> nameByReference = new HashMap<>();
  private final Map<String, List<ManifestPrinter.Manifest>> manifests = new LinkedHashMap<>();
  private final Map<String, ObjectNode> standIns = new HashMap<>();

  Datastores(boolean withSecrets) {
    this.withSecrets = withSecrets;
  }

  /** Returns its name. */
  String add(Wish wish, Setting place) {
    Identity identity = new Identity(wish.kind, wish.address.deepCopy(), wish.login);
    String known = nameByIdentity.get(identity);
    if (known != null) {
      return known;
    }
    // The digest keeps a later import from giving this name to another server.
    String name =
        names.take(
            StringUtils.left(ResourceNames.valid(wish.name), 40)
                + "-"
                + Digests.of(
                        wish.address.toString()
                            + wish.login.get("username")
                            + wish.login.get(StoreSpecs.KeyPair.DEFAULT_ID_KEY))
                    .substring(0, 6));
    nameByIdentity.put(identity, name);
    List<ManifestPrinter.Manifest> own = new ArrayList<>();
    if (!wish.login.isEmpty()) {
      String secret = name + "-login";
      wish.address.putObject("credentials").put("secretName", secret);
      if (withSecrets && wish.login.values().stream().allMatch(Optional::isPresent)) {
        Map<String, String> data = new TreeMap<>();
        wish.login.forEach((key, value) -> data.put(key, value.orElseThrow()));
        own.add(ManifestPrinter.Manifest.of("Secret", secret, data));
      } else {
        place.toDo(
            "create the Secret "
                + secret
                + " with the keys "
                + String.join(" and ", new TreeSet<>(wish.login.keySet()))
                + (withSecrets
                    ? ", or give the login's variables with -p"
                    : "; --with-secrets prints it"));
      }
    }
    ObjectNode spec = JsonNodeFactory.instance.objectNode().set(wish.kind, wish.address);
    own.add(ManifestPrinter.Manifest.of("Datastore", name, spec));
    manifests.put(name, own);
    ObjectNode standIn = spec.deepCopy();
    if (wish.kind.equals("sftp")) {
      standIn.withObjectProperty("sftp").put("knownHosts", "unknown");
    }
    standIns.put(name, standIn);
    return name;
  }

  /**
   * The name of the Datastore that the user must write for a DataWorks datasource, which has no
   * address.
   */
  String refer(Setting datasource, ForeignJob.Plugin plugin) {
    String given = datasource.word("");
    String name = nameByReference.computeIfAbsent(given, names::take);
    datasource.toDo(
        "write the Datastore "
            + name
            + " for the datasource "
            + given
            + ", with its address and login");
    ObjectNode standIn = JsonNodeFactory.instance.objectNode();
    if (plugin == ForeignJob.Plugin.HBASE) {
      standIn.putObject("hbase").put("zookeeperQuorum", "unknown");
    } else if (plugin == ForeignJob.Plugin.RDBMS) {
      standIn.putObject("jdbc").put("url", "jdbc:unknown:" + name);
    } else if (plugin.isDatabase()) {
      standIn
          .putObject(plugin.product().field())
          .put("host", "unknown")
          .put(plugin == ForeignJob.Plugin.ORACLE ? "service" : "database", name)
          .putObject("credentials")
          .put("secretName", "unknown");
    } else {
      standIn.putObject("volume").put("claimName", "unknown");
    }
    standIns.put(name, standIn);
    return name;
  }

  /** A spec to check jobs against, with made-up values for what is left to the user. */
  Optional<DatastoreSpec> standIn(String name) {
    return Optional.ofNullable(standIns.get(name))
        .map(spec -> SpecReader.read(spec, DatastoreSpec.class));
  }

  List<ManifestPrinter.Manifest> manifests(Set<String> used) {
    return manifests.entrySet().stream()
        .filter(entry -> used.contains(entry.getKey()))
        .flatMap(entry -> entry.getValue().stream())
        .toList();
  }
}
