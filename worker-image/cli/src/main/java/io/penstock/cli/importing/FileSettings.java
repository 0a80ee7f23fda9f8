package io.penstock.cli.importing;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.StringEscapeUtils;

/** The keys that file readers and writers share. */
final class FileSettings {
  private FileSettings() {}

  /** The key that holds the paths. */
  static Setting paths(ForeignJob.Step step) {
    boolean bucket =
        step.plugin() == ForeignJob.Plugin.OSS || step.plugin() == ForeignJob.Plugin.S3;
    return step.parameter().at(bucket ? "object" : "path").required();
  }

  /** A files field with format and compression. It has a csv field unless it is Parquet. */
  static ObjectNode files(Setting parameter) {
    Setting type = parameter.at("fileType", "fileFormat");
    if (!type.choice("text").matches("text|txt|csv|parquet")) {
      throw type.refusal(
          type.text() + " has no counterpart; the formats are text, csv and parquet");
    }
    boolean parquet = type.choice("").equals("parquet");
    Setting compress = parameter.at("compress");
    String compression =
        compress.choice("none").replaceFirst("^gz$", "gzip").replaceFirst("^bz2$", "bzip2");
    if (!compression.matches("none|gzip|zstd|" + (parquet ? "snappy" : "bzip2"))) {
      throw compress.refusal(
          compress.text() + " has no counterpart; text takes gzip, bzip2 and zstd");
    }
    ObjectNode files =
        JsonNodeFactory.instance
            .objectNode()
            .put("path", "")
            .put("format", parquet ? "Parquet" : "CSV")
            .put("compression", StringUtils.capitalize(compression));
    if (parquet) {
      parameter.leaveOut(
          "Parquet files declare their own columns and types",
          "fieldDelimiter",
          "encoding",
          "nullFormat",
          "parquetSchema",
          "skipHeader");
    } else {
      Setting delimiter = parameter.at("fieldDelimiter");
      files
          .putObject("csv")
          .put("delimiter", delimiter.isSet() ? character(delimiter) : ",")
          .put("encoding", parameter.at("encoding").word("UTF-8"));
    }
    return files;
  }

  /** Jobs often escape a tab or control character once too often. */
  static String character(Setting setting) {
    String text =
        setting.text().length() == 1
            ? setting.text()
            : StringEscapeUtils.unescapeJava(
                setting.text().replaceFirst("\\\\u(?!\\p{XDigit}{4})", "??"));
    if (text.length() != 1) {
      throw setting.refusal("it must be one character");
    }
    return text;
  }
}
