package io.penstock.cli.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.api.ConnectionQuotaSpec;
import io.penstock.api.CronSyncJobSpec;
import io.penstock.api.DatastoreSpec;
import io.penstock.api.SyncJobSpec;
import io.penstock.api.resolve.DatastoreResolver;
import io.penstock.api.resolve.InvalidSpecException;
import io.penstock.api.resolve.QuotaRules;
import io.penstock.cli.run.Secrets;
import io.penstock.engine.Names;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Penstock's resources and the Secrets among some documents. Other kinds are passed over. */
public final class Manifests {
  static final String API_VERSION = "penstock.io/v1alpha1";
  private static final List<String> KINDS =
      List.of("SyncJob", "CronSyncJob", "Datastore", "ConnectionQuota");
  private static final List<String> TOP_FIELDS =
      List.of("apiVersion", "kind", "metadata", "spec", "status");
  private static final List<String> METADATA_FIELDS =
      List.of(
          "name",
          "namespace",
          "labels",
          "annotations",
          "generateName",
          "uid",
          "resourceVersion",
          "generation",
          "creationTimestamp",
          "deletionTimestamp",
          "deletionGracePeriodSeconds",
          "finalizers",
          "ownerReferences",
          "managedFields",
          "selfLink");
  private static final Pattern NAME = Pattern.compile("[a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?");

  private final Map<String, Resource<SyncJobSpec>> jobs = new LinkedHashMap<>();
  private final Map<String, Resource<DatastoreSpec>> datastores = new HashMap<>();
  private final Map<String, Resource<ConnectionQuotaSpec>> quotas = new HashMap<>();
  private final Map<String, Resource<Map<?, ?>>> secrets = new HashMap<>();

  private final Map<String, Resource<CronSyncJobSpec>> schedules = new LinkedHashMap<>();
  private final Set<String> originsWithNamespace = new HashSet<>();

  private Manifests() {}

  public static Manifests of(List<ManifestFiles.Document> documents, String defaultNamespace) {
    Manifests manifests = new Manifests();
    for (ManifestFiles.Document document : documents) {
      Map<?, ?> metadata = mapAt(document.content(), "metadata");
      String name = textAt(metadata, "name");
      String namespace = textAt(metadata, "namespace");
      String origin =
          document.file() + ": " + textAt(document.content(), "kind") + " \"" + name + "\"";
      Resource<Map<?, ?>> resource =
          new Resource<>(
              origin, namespace.isEmpty() ? defaultNamespace : namespace, name, document.content());
      resource.check(content -> manifests.add(resource));
      if (!namespace.isEmpty()) {
        manifests.originsWithNamespace.add(origin);
      }
    }
    return manifests;
  }

  /** How many of Penstock's own resources there are. */
  public int count() {
    return jobs.size() + schedules.size() + datastores.size() + quotas.size();
  }

  public List<Resource<SyncJobSpec>> jobs() {
    return List.copyOf(jobs.values());
  }

  public List<Resource<CronSyncJobSpec>> schedules() {
    return List.copyOf(schedules.values());
  }

  /** Whether a resource's manifest names its namespace. */
  public boolean namesNamespace(Resource<?> resource) {
    return originsWithNamespace.contains(resource.origin());
  }

  public boolean hasDatastores() {
    return !datastores.isEmpty();
  }

  public Function<String, Optional<DatastoreSpec>> datastores(String namespace) {
    return name -> Optional.ofNullable(datastores.get(namespace + "/" + name)).map(Resource::spec);
  }

  public boolean hasSecret(String namespace, String name) {
    return secrets.containsKey(namespace + "/" + name);
  }

  /** With the environment's values in place of the variables that they name. */
  public Secrets secrets(String namespace) {
    return key ->
        Secrets.VARIABLE
            .matcher(storedSecrets(namespace).read(key))
            .replaceAll(
                variable -> {
                  String value = System.getenv(variable.group(1));
                  if (value == null) {
                    throw Secrets.missing(
                        "Secret \""
                            + key.secret()
                            + "\" names the environment variable "
                            + variable.group(1)
                            + ", which is not set; export it");
                  }
                  return Matcher.quoteReplacement(value);
                });
  }

  public Secrets storedSecrets(String namespace) {
    return key -> {
      Resource<Map<?, ?>> secret = secrets.get(namespace + "/" + key.secret());
      if (secret == null) {
        throw Secrets.missing(
            "Secret \""
                + key.secret()
                + "\" of namespace "
                + namespace
                + " is not among the manifests; add its file with -f");
      }
      if (mapAt(secret.spec(), "stringData").containsKey(key.key())) {
        return textAt(mapAt(secret.spec(), "stringData"), key.key());
      }
      if (!mapAt(secret.spec(), "data").containsKey(key.key())) {
        throw Secrets.missingKey(key);
      }
      try {
        byte[] decoded =
            Base64.getDecoder()
                .decode(textAt(mapAt(secret.spec(), "data"), key.key()).replaceAll("\\s", ""));
        return UTF_8.newDecoder().decode(ByteBuffer.wrap(decoded)).toString();
      } catch (IllegalArgumentException | CharacterCodingException e) {
        throw new InvalidSpecException(
            String.format(
                "data.%s of Secret \"%s\" is not base64 of text; plain text goes under stringData",
                key.key(), key.secret()));
      }
    };
  }

  private boolean add(Resource<Map<?, ?>> resource) {
    String kind = textAt(resource.spec(), "kind");
    String apiVersion = textAt(resource.spec(), "apiVersion");
    if (kind.equals("Secret")) {
      return put(secrets, resource, resource.spec());
    }
    // Other projects have a kind called Datastore too.
    boolean otherGroup =
        !apiVersion.toLowerCase(Locale.ROOT).startsWith("penstock") && !kind.endsWith("SyncJob");
    if (otherGroup && !(KINDS.contains(kind) && !apiVersion.contains("/"))) {
      return false;
    }
    if (!apiVersion.equals(API_VERSION)) {
      throw new InvalidSpecException("apiVersion must be " + API_VERSION);
    }
    checkFields("", resource.spec(), TOP_FIELDS);
    checkFields("metadata.", mapAt(resource.spec(), "metadata"), METADATA_FIELDS);
    if (resource.name().isEmpty()) {
      throw new InvalidSpecException("metadata.name is required");
    }
    checkName("metadata.name", resource.name());
    checkName("its namespace", resource.namespace());
    Object spec = resource.spec().get("spec");
    return switch (kind) {
      case "SyncJob" -> put(jobs, resource, SpecReader.read(spec, SyncJobSpec.class));
      case "CronSyncJob" -> put(schedules, resource, SpecReader.read(spec, CronSyncJobSpec.class));
      case "Datastore" -> {
        DatastoreSpec datastore = SpecReader.read(spec, DatastoreSpec.class);
        DatastoreResolver.resolve(resource.name(), datastore, null, null);
        yield put(datastores, resource, datastore);
      }
      case "ConnectionQuota" -> {
        ConnectionQuotaSpec quota = SpecReader.read(spec, ConnectionQuotaSpec.class);
        QuotaRules.check(quota);
        yield put(quotas, resource, quota);
      }
      default -> throw new InvalidSpecException("unknown kind" + Names.suggestion(kind, KINDS));
    };
  }

  private static void checkName(String field, String name) {
    if (!NAME.matcher(name).matches()) {
      throw new InvalidSpecException(
          field
              + " may hold only lower-case letters, digits, - and ., as in \""
              + validName(name)
              + "\"");
    }
  }

  /** The nearest name that a resource may have. */
  public static String validName(String text) {
    return StringUtils.defaultIfEmpty(
        StringUtils.strip(
            StringUtils.truncate(text.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-"), 40),
            "-"),
        "job");
  }

  private static <S> boolean put(Map<String, Resource<S>> all, Resource<?> resource, S spec) {
    Resource<S> earlier =
        all.putIfAbsent(resource.namespace() + "/" + resource.name(), resource.with(spec));
    if (earlier != null && !earlier.spec().equals(spec)) {
      throw new InvalidSpecException(
          "it differs from another of the same name (" + earlier.origin() + "); keep one");
    }
    return true;
  }

  private static void checkFields(String path, Map<?, ?> content, List<String> known) {
    for (Object field : content.keySet()) {
      if (!known.contains(String.valueOf(field))) {
        throw new InvalidSpecException(
            "unknown field " + path + field + Names.suggestion(String.valueOf(field), known));
      }
    }
  }

  private static Map<?, ?> mapAt(Map<?, ?> content, String key) {
    return content.get(key) instanceof Map<?, ?> map ? map : Map.of();
  }

  private static String textAt(Map<?, ?> content, String key) {
    return content.get(key) instanceof String text ? text : "";
  }
}
