package io.penstock.cli.importing;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.penstock.api.resolve.JdbcAddress;
import io.penstock.job.Product;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Finds the Datastore of each connection of a database reader or writer. */
record DatabaseServers(ForeignJob.Step step, Datastores datastores, Consumer<String> zones) {
  /** A Datastore's name, and the schema of tables that name none, or else "". */
  record Server(String datastore, String schema) {
    /** SQL that ran with this schema as its default will now run with the login's. */
    void checkQualified(String sql, Setting place) {
      if (!sql.isBlank()
          && !schema.isEmpty()
          && !schema.equals("public")
          && !Pattern.compile("(?i)\\b" + Pattern.quote(schema) + "[\"`]?\\.")
              .matcher(sql)
              .find()) {
        place.cannot(
            "its SQL ran with "
                + schema
                + " as the default schema, and would now run in the login's; write its tables as "
                + schema
                + ".table");
      }
    }
  }

  /** DataWorks also puts a connection's keys straight under parameter. */
  List<Setting> connections() {
    Setting parameter = step.parameter();
    parameter.leaveOut(
        "Penstock sizes its own batches and time limits",
        "fetchSize",
        "splitFactor",
        "batchSize",
        "batchByteSize",
        "socketTimeout",
        "queryTimeOut",
        "maxConnectionCount",
        "maxCommitSize",
        "maxRetryCount");
    parameter.leaveOut(ForeignJob.FOR_THE_CONSOLE, "envType", "tableComment", "useSpecialSecret");
    parameter
        .at("encoding")
        .expect("utf-?8(mb4)?", "text is read in the encoding that the database declares");
    parameter
        .at("session")
        .entries()
        .forEach(
            statement ->
                statement.cannot(
                    "Penstock sets up its sessions itself, so that values arrive unchanged"));
    return parameter.at("connection").isSet()
        ? parameter.at("connection").entries()
        : List.of(parameter);
  }

  Server of(Setting connection) {
    Setting parameter = step.parameter();
    String schema =
        connection
            .at("schema", "selectedDatabase")
            .or(parameter.at("schema", "selectedDatabase"))
            .template();
    connection.leaveOut("Penstock finds the driver by itself", "driver");
    Product product = step.plugin().product();
    Setting datasource = connection.at("datasource").or(parameter.at("datasource"));
    List<Setting> urls = connection.at("jdbcUrl").entries();
    if (urls.isEmpty() && datasource.isSet()) {
      return new Server(datastores.refer(datasource, step.plugin()), schema);
    }
    Setting place = urls.isEmpty() ? connection.at("host") : urls.get(0);
    if (!place.isSet()) {
      throw connection.refusal("it needs a jdbcUrl or a datasource");
    }
    urls.stream()
        .skip(1)
        .forEach(
            other -> other.note("left out: a Datastore has one address, and the first was taken"));
    Map<String, Optional<String>> login =
        new HashMap<>(
            Map.of(
                "username",
                parameter.at("username").secret(),
                "password",
                parameter.at("password").secret()));
    ObjectNode address;
    if (urls.isEmpty()) {
      address =
          JsonNodeFactory.instance
              .objectNode()
              .put("host", place.word(""))
              .put("port", connection.at("port").required().number(0))
              .put("database", connection.at("database").required().word(""));
      address.putObject("tls").put("mode", "Prefer");
    } else if (product == Product.JDBC) {
      if (JdbcAddress.holdsAPassword(place.word(""))) {
        throw place.refusal("it holds a password; give the login as username and password");
      }
      place.toDo(
          "put its driver into the folder of PENSTOCK_DRIVERS; on a cluster, ask the administrator"
              + " for that and to allow the URL");
      address = JsonNodeFactory.instance.objectNode().put("url", place.word(""));
    } else {
      JdbcUrl url = new JdbcUrl(place, product);
      url.take("user")
          .ifPresent(
              user -> login.merge("username", Optional.of(user), DatabaseServers::unlessEmpty));
      url.take("password")
          .ifPresent(
              password ->
                  login.merge("password", Optional.of(password), DatabaseServers::unlessEmpty));
      url.take("serverTimezone", "connectionTimeZone")
          .filter(zone -> !zone.matches("(?i)local|server"))
          .ifPresent(zones);
      Optional<String> current = url.take("currentSchema");
      if (current.filter(path -> path.contains(",")).isPresent()) {
        place.cannot("currentSchema names several schemas; write the table as schema.table");
      }
      schema =
          schema.isEmpty()
              ? current.flatMap(new SqlNames(Product.POSTGRES)::name).orElse("")
              : schema;
      address = url.address();
    }
    return new Server(
        datastores.add(
            new Datastores.Wish(
                address.path("database").asText(address.path("service").asText(step.name())),
                product.field(),
                address,
                login),
            parameter),
        schema);
  }

  private static Optional<String> unlessEmpty(
      Optional<String> ofTheJob, Optional<String> ofTheUrl) {
    return ofTheJob.equals(Optional.of("")) ? ofTheUrl : ofTheJob;
  }
}
