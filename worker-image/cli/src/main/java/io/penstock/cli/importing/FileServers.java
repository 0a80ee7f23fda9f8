package io.penstock.cli.importing;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.penstock.api.StoreSpecs;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Finds the Datastore of a file reader or writer, and a path's place in it. */
record FileServers(ForeignJob.Step step, Datastores datastores) {
  /** A Datastore's name, and a path inside it. */
  record Place(String datastore, String path) {}

  Place of(String path) {
    Setting parameter = step.parameter();
    parameter.leaveOut(
        "Penstock sizes its own buffers and time limits",
        "bufferSize",
        "timeout",
        "blockSizeInMB",
        "blockSizeInByte",
        "maxTraversalLevel",
        "balanceThreshold");
    parameter.leaveOut(ForeignJob.FOR_THE_CONSOLE, "envType", "fieldDelimiterOrigin");
    String inside = StringUtils.stripStart(path, "/");
    if (parameter.at("datasource").isSet()) {
      return new Place(datastores.refer(parameter.at("datasource"), step.plugin()), inside);
    }
    return switch (step.plugin()) {
      case TXTFILE -> volume(path);
      case FTP -> new Place(ftp(path.startsWith("/")), inside);
      case HDFS -> new Place(hdfs(), inside);
      default -> new Place(bucket(), inside);
    };
  }

  /** The path's first folder is the volume, as a mount point would be. */
  private Place volume(String path) {
    Matcher parts = Pattern.compile("(?s)(/?(?:\\.{1,2}/)*[^/*?$]+)/(.+)").matcher(path);
    String top = path.startsWith("/") ? "/" : ".";
    String root = parts.matches() ? parts.group(1) : top;
    String name =
        datastores.add(
            new Datastores.Wish(
                "files-" + root, "volume", address().put("localPath", root), Map.of()),
            step.parameter());
    step.parameter()
        .toDo(
            "on a cluster, give the Datastore " + name + " a claimName in place of its localPath");
    return new Place(name, parts.matches() ? parts.group(2) : StringUtils.stripStart(path, "/"));
  }

  private String ftp(boolean absolute) {
    Setting parameter = step.parameter();
    String protocol = parameter.at("protocol").required().choice("");
    if (!protocol.matches("s?ftp")) {
      throw parameter.at("protocol").refusal("it must be ftp or sftp");
    }
    boolean ssh = protocol.equals("sftp");
    String host = parameter.at("host").required().choice("");
    long port = parameter.at("port").number(ssh ? 22 : 21);
    ObjectNode address = address().put("host", host).put("port", port);
    if (absolute) {
      address.put("root", "/");
    }
    if (!ssh) {
      address.putObject("tls").put("mode", "Disable");
    }
    parameter
        .at("connectPattern")
        .expect(ssh ? "pasv|port" : "pasv", "only passive FTP works from a pod");
    parameter
        .at("useKey")
        .expect(
            "false", "put the key into a Secret, and name it in the Datastore's sftp.privateKey");
    parameter.leaveOut("they serve useKey", "keyPath", "keyPass");
    String name =
        datastores.add(
            new Datastores.Wish(
                protocol + "-" + host,
                protocol,
                address,
                Map.of(
                    "username",
                    parameter.at("username").secret(),
                    "password",
                    parameter.at("password").secret())),
            parameter);
    if (ssh) {
      parameter.toDo(
          "set sftp.knownHosts of the Datastore "
              + name
              + " to what `ssh-keyscan -p "
              + port
              + " "
              + host
              + "` prints; DataX checked no host key");
    }
    return name;
  }

  private String bucket() {
    Setting parameter = step.parameter();
    boolean oss = step.plugin() == ForeignJob.Plugin.OSS;
    String endpoint =
        (oss ? parameter.at("endpoint").required() : parameter.at("endpoint")).word("");
    String bucket = parameter.at("bucket").required().word("");
    ObjectNode address = address();
    String scheme = parameter.at("sslEnabled").flag(true) ? "https://" : "http://";
    if (!endpoint.isEmpty()) {
      address.put(
          "endpoint",
          (endpoint.contains("://") ? "" : scheme) + StringUtils.stripEnd(endpoint, "/"));
    }
    Matcher ofOss =
        Pattern.compile("oss-([a-z0-9-]+?)(-internal)?\\.aliyuncs\\.com").matcher(endpoint);
    address
        .put(
            "region",
            parameter
                .at("region")
                .word(ofOss.find() ? ofOss.group(1) : StoreSpecs.S3.DEFAULT_REGION))
        .put("bucket", bucket)
        // Clients of both kinds do this by themselves for a server without a name.
        .put(
            "pathStyle",
            parameter.at("pathStyleAccessEnabled").flag(false)
                || endpoint.matches("(\\w+://)?([\\d.]+|localhost)(:\\d+)?/?"));
    return datastores.add(
        new Datastores.Wish(
            bucket,
            "s3",
            address,
            Map.of(
                StoreSpecs.KeyPair.DEFAULT_ID_KEY,
                parameter.at("accessId").secret(),
                StoreSpecs.KeyPair.DEFAULT_SECRET_KEY,
                parameter.at("accessKey").secret())),
        parameter);
  }

  private String hdfs() {
    Setting parameter = step.parameter();
    String defaultFs = parameter.at("defaultFS").required().word("");
    parameter.at("haveKerberos").expect("false", "Penstock has no Kerberos login");
    parameter.leaveOut(
        "Penstock has no Kerberos login",
        "kerberosKeytabFilePath",
        "kerberosPrincipal",
        "kerberosConfFilePath");
    parameter.leaveOut(
        "Penstock reaches the NameNode that defaultFS names through WebHDFS", "hadoopConfig");
    ObjectNode address = address().put("defaultFS", defaultFs);
    if (parameter.at("hdfsUsername").isSet()) {
      address.put("user", parameter.at("hdfsUsername").word(""));
    }
    String name =
        datastores.add(
            new Datastores.Wish(
                "hdfs-" + defaultFs.replaceAll("^\\w+://|:\\d+/?$", ""), "hdfs", address, Map.of()),
            parameter);
    parameter.toDo(
        "check hdfs.user and hdfs.webPort of the Datastore "
            + name
            + ", and that defaultFS names a host, not a name service");
    return name;
  }

  private static ObjectNode address() {
    return JsonNodeFactory.instance.objectNode();
  }
}
