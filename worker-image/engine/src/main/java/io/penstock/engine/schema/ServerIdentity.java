package io.penstock.engine.schema;

import com.fasterxml.jackson.databind.JsonNode;
import io.penstock.engine.Json;
import io.penstock.job.Location;
import java.util.Collections;
import java.util.Set;
import java.util.TreeSet;

/**
 * Which server a source is.
 *
 * @param names of which one at least outlasts a failover or a new address
 */
public record ServerIdentity(String address, Set<String> names) {
  public static ServerIdentity read(JsonNode server) {
    return new ServerIdentity(
        Json.text(server, "address"), Set.copyOf(Json.texts(server, "names")));
  }

  public Object stored() {
    return Json.object("address", address, "names", new TreeSet<>(names));
  }

  /** A server that tells no name has its address as one. */
  public boolean isSameAs(ServerIdentity earlier, Location.Database location) {
    return !Collections.disjoint(names, earlier.names)
        || names.contains(earlier.address)
        || earlier.names.contains(address)
        || earlier.address.equalsIgnoreCase(location.movedFrom());
  }
}
