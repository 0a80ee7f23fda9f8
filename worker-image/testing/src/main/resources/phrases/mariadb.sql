-- rows scanned
SELECT CAST(sum(VARIABLE_VALUE) AS SIGNED) FROM information_schema.GLOBAL_STATUS WHERE VARIABLE_NAME IN ('Handler_read_next', 'Handler_read_prev', 'Handler_read_rnd_next')

-- series
(SELECT CAST(seq AS SIGNED) AS n FROM seq_0_to_{0} WHERE seq > 0) series
