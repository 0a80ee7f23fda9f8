package io.penstock.api.resolve;

import io.penstock.api.FilesSpec;
import java.util.List;
import java.util.stream.Stream;

/** Keeps paths inside their root. */
final class FilePaths {
  private FilePaths() {}

  /** The path with single slashes between its names and none around them. */
  static String inside(String field, String path) {
    Fields.check(
        path.length() <= FilesSpec.LONGEST_PATH,
        field + " is longer than " + FilesSpec.LONGEST_PATH + " characters");
    Fields.check(
        !path.contains("://"),
        field
            + " is a URL; the server and bucket go into the Datastore, and the path is what follows"
            + " them");
    Fields.check(
        path.chars().noneMatch(each -> each == '\\' || Character.isISOControl(each)),
        field + " holds a backslash or a control character; put / between folders");
    List<String> names =
        Stream.of(path.split("/", -1))
            .filter(name -> !name.isEmpty() && !name.equals("."))
            .toList();
    Fields.check(
        !names.contains(".."),
        field + " holds \"..\", but a path cannot leave its Datastore's root");
    return String.join("/", names);
  }
}
