package io.penstock.cli.importing;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.penstock.cli.importing.JobTranslator.Writing;
import java.util.List;
import org.apache.commons.lang3.StringUtils;

/** Translates txtfilewriter, ftpwriter, osswriter, s3writer and hdfswriter. */
record FilesWriter(FileServers servers) {
  Writing translate() {
    Setting parameter = servers.step().parameter();
    ForeignJob.Plugin plugin = servers.step().plugin();
    ObjectNode files = FileSettings.files(parameter);
    String path = FileSettings.paths(servers.step()).template().strip();
    boolean object = plugin == ForeignJob.Plugin.OSS || plugin == ForeignJob.Plugin.S3;
    int cut = path.lastIndexOf('/') + 1;
    String prefix =
        object ? path.substring(cut) : parameter.at("fileName").required().template().strip();
    FileServers.Place place = servers.of(object ? path.substring(0, cut) : path);
    files.put("path", place.path().isEmpty() ? "." : StringUtils.stripEnd(place.path(), "/"));
    if (!prefix.isEmpty()) {
      files.put("prefix", prefix);
    }
    parameter.leaveOut(
        "each slice is one file, whose name ends as its format says",
        "suffix",
        "maxFileSize",
        "generateEmptyFile");
    parameter
        .at("writeSingleObject")
        .expect("false", "each slice is a file of its own; concurrency 1 gives the fewest");
    parameter.at("encrypt").expect("false", "turn encryption on for the bucket instead");
    Setting dateFormat = parameter.at("dateFormat", "format");
    dateFormat.expect(
        "yyyy-mm-dd( hh:mm:ss)?",
        "dates are written as 2024-01-31 10:00:00; give the column an expression for another form");
    if (dateFormat.isSet()) {
      dateFormat.toDo(
          "a date is written without a time and a timestamp with all of it; give a column an"
              + " expression if it must be otherwise");
    }

    List<String> names =
        plugin == ForeignJob.Plugin.HDFS
            ? hiveColumns(parameter.at("column").required())
            : parameter.at("header").entries().stream().map(Setting::text).toList();
    if (files.has("csv")) {
      csv(files.withObjectProperty("csv"), !names.isEmpty());
    }
    ObjectNode destination =
        JsonNodeFactory.instance.objectNode().put("datastore", place.datastore());
    destination.set("files", files);
    mode(parameter.at("writeMode"), destination);
    return new Writing(destination, names);
  }

  private void csv(ObjectNode csv, boolean hasNames) {
    Setting parameter = servers.step().parameter();
    boolean hive = servers.step().plugin() == ForeignJob.Plugin.HDFS;
    Setting nullFormat = parameter.at("nullFormat");
    String usualNull = hive ? "" : "null";
    csv.put("header", hasNames && !hive)
        .put("nullValue", nullFormat.isGiven() ? nullFormat.text() : usualNull);
    if (!parameter.at("lineDelimiter").raw().matches("\n?")) {
      parameter.at("lineDelimiter").cannot("lines end in a line feed");
    }
    if (!parameter.at("fileType", "fileFormat").choice("text").equals("csv")) {
      csv.put("quote", "");
      parameter.note(
          "text has no quotes, so a row with the delimiter or a line break in a value is dirty,"
              + " where DataX wrote a broken line; remove csv.quote to have it quoted");
    }
  }

  private static void mode(Setting writeMode, ObjectNode destination) {
    String mode = writeMode.choice("append");
    destination.put("mode", mode.matches("truncate|overwrite") ? "Overwrite" : "Insert");
    if (mode.matches("truncate|overwrite")) {
      destination.put("allowEmpty", true);
      writeMode.toDo(
          "remove the files that DataX wrote there, once; Overwrite replaces only Penstock's own");
    } else {
      writeMode.expect(
          "append",
          "a run adds files or replaces earlier ones, and never refuses a folder that has some; a"
              + " runKey keeps it from repeating");
    }
  }

  private static List<String> hiveColumns(Setting columns) {
    columns.toDo(
        "check that the Hive types are the source's, with which each column is written; an"
            + " expression can cast one");
    return columns.entries().stream()
        .map(column -> column.take().at("name").required().text())
        .toList();
  }
}
