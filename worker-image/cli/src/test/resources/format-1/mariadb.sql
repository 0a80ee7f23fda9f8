CREATE TABLE `audit` (
  `note` varchar(30) DEFAULT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
INSERT INTO `audit` VALUES ('before insert');
INSERT INTO `audit` VALUES ('before ignore');
INSERT INTO `audit` VALUES ('before upsert');
INSERT INTO `audit` VALUES ('before replace');
INSERT INTO `audit` VALUES ('before overwrite');
CREATE TABLE `bad_file` (
  `id` int(11) DEFAULT NULL,
  `v` varchar(20) DEFAULT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
INSERT INTO `bad_file` VALUES (1,'a');
INSERT INTO `bad_file` VALUES (2,'b');
INSERT INTO `bad_file` VALUES (3,'c');
CREATE TABLE `by_number` (
  `id` int(11) NOT NULL,
  `v` varchar(20) DEFAULT NULL,
  `seen` timestamp NULL DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
INSERT INTO `by_number` VALUES (1,'v1','2024-01-01 00:00:00');
INSERT INTO `by_number` VALUES (2,'v2','2024-01-01 00:00:00');
INSERT INTO `by_number` VALUES (3,'v3','2024-01-01 00:00:00');
INSERT INTO `by_number` VALUES (4,'v4','2024-01-01 00:00:00');
INSERT INTO `by_number` VALUES (5,'v5','2024-01-01 00:00:00');
INSERT INTO `by_number` VALUES (6,'v6','2024-01-01 00:00:00');
INSERT INTO `by_number` VALUES (7,'v7','2024-01-01 00:00:00');
INSERT INTO `by_number` VALUES (8,'v8','2024-01-01 00:00:00');
INSERT INTO `by_number` VALUES (9,'v9','2024-01-01 00:00:00');
INSERT INTO `by_number` VALUES (10,'v10','2024-01-01 00:00:00');
INSERT INTO `by_number` VALUES (11,'v11','2024-01-01 00:00:00');
INSERT INTO `by_number` VALUES (12,'v12','2024-01-01 00:00:00');
INSERT INTO `by_number` VALUES (13,'v13','2024-01-01 00:00:00');
INSERT INTO `by_number` VALUES (14,'v14','2024-01-01 00:00:00');
INSERT INTO `by_number` VALUES (15,'v15','2024-01-01 00:00:00');
INSERT INTO `by_number` VALUES (16,'v16','2024-01-01 00:00:00');
INSERT INTO `by_number` VALUES (17,'v17','2024-01-01 00:00:00');
INSERT INTO `by_number` VALUES (18,'v18','2024-01-01 00:00:00');
INSERT INTO `by_number` VALUES (19,'v19','2024-01-01 00:00:00');
INSERT INTO `by_number` VALUES (20,'v20','2024-01-01 00:00:00');
INSERT INTO `by_number` VALUES (21,'v21','2024-01-01 00:00:00');
INSERT INTO `by_number` VALUES (22,'v22','2024-01-01 00:00:00');
INSERT INTO `by_number` VALUES (23,'v23','2024-01-01 00:00:00');
INSERT INTO `by_number` VALUES (24,'v24','2024-01-01 00:00:00');
INSERT INTO `by_number` VALUES (25,'v25','2024-01-01 00:00:00');
INSERT INTO `by_number` VALUES (26,'v26','2024-01-01 00:00:00');
INSERT INTO `by_number` VALUES (27,'v27','2024-01-01 00:00:00');
INSERT INTO `by_number` VALUES (28,'v28','2024-01-01 00:00:00');
INSERT INTO `by_number` VALUES (29,'v29','2024-01-01 00:00:00');
INSERT INTO `by_number` VALUES (30,'v30','2024-01-01 00:00:00');
INSERT INTO `by_number` VALUES (31,'v31','2024-01-01 00:00:00');
INSERT INTO `by_number` VALUES (32,'v32','2024-01-01 00:00:00');
INSERT INTO `by_number` VALUES (33,'v33','2024-01-01 00:00:00');
INSERT INTO `by_number` VALUES (34,'v34','2024-01-01 00:00:00');
INSERT INTO `by_number` VALUES (35,'v35','2024-01-01 00:00:00');
INSERT INTO `by_number` VALUES (36,'v36','2024-01-01 00:00:00');
INSERT INTO `by_number` VALUES (37,'v37','2024-01-01 00:00:00');
INSERT INTO `by_number` VALUES (38,'v38','2024-01-01 00:00:00');
INSERT INTO `by_number` VALUES (39,'v39','2024-01-01 00:00:00');
INSERT INTO `by_number` VALUES (40,'v40','2024-01-02 00:00:00');
CREATE TABLE `by_time` (
  `id` int(11) NOT NULL,
  `v` varchar(20) DEFAULT NULL,
  `seen` timestamp NULL DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
INSERT INTO `by_time` VALUES (1,'v1','2024-01-01 00:00:00');
INSERT INTO `by_time` VALUES (2,'v2','2024-01-01 00:00:00');
INSERT INTO `by_time` VALUES (3,'v3','2024-01-01 00:00:00');
INSERT INTO `by_time` VALUES (4,'v4','2024-01-01 00:00:00');
INSERT INTO `by_time` VALUES (5,'v5','2024-01-01 00:00:00');
INSERT INTO `by_time` VALUES (6,'v6','2024-01-01 00:00:00');
INSERT INTO `by_time` VALUES (7,'v7','2024-01-01 00:00:00');
INSERT INTO `by_time` VALUES (8,'v8','2024-01-01 00:00:00');
INSERT INTO `by_time` VALUES (9,'v9','2024-01-01 00:00:00');
INSERT INTO `by_time` VALUES (10,'v10','2024-01-01 00:00:00');
INSERT INTO `by_time` VALUES (11,'v11','2024-01-01 00:00:00');
INSERT INTO `by_time` VALUES (12,'v12','2024-01-01 00:00:00');
INSERT INTO `by_time` VALUES (13,'v13','2024-01-01 00:00:00');
INSERT INTO `by_time` VALUES (14,'v14','2024-01-01 00:00:00');
INSERT INTO `by_time` VALUES (15,'v15','2024-01-01 00:00:00');
INSERT INTO `by_time` VALUES (16,'v16','2024-01-01 00:00:00');
INSERT INTO `by_time` VALUES (17,'v17','2024-01-01 00:00:00');
INSERT INTO `by_time` VALUES (18,'v18','2024-01-01 00:00:00');
INSERT INTO `by_time` VALUES (19,'v19','2024-01-01 00:00:00');
INSERT INTO `by_time` VALUES (20,'v20','2024-01-01 00:00:00');
INSERT INTO `by_time` VALUES (21,'v21','2024-01-01 00:00:00');
INSERT INTO `by_time` VALUES (22,'v22','2024-01-01 00:00:00');
INSERT INTO `by_time` VALUES (23,'v23','2024-01-01 00:00:00');
INSERT INTO `by_time` VALUES (24,'v24','2024-01-01 00:00:00');
INSERT INTO `by_time` VALUES (25,'v25','2024-01-01 00:00:00');
INSERT INTO `by_time` VALUES (26,'v26','2024-01-01 00:00:00');
INSERT INTO `by_time` VALUES (27,'v27','2024-01-01 00:00:00');
INSERT INTO `by_time` VALUES (28,'v28','2024-01-01 00:00:00');
INSERT INTO `by_time` VALUES (29,'v29','2024-01-01 00:00:00');
INSERT INTO `by_time` VALUES (30,'v30','2024-01-01 00:00:00');
INSERT INTO `by_time` VALUES (31,'v31','2024-01-01 00:00:00');
INSERT INTO `by_time` VALUES (32,'v32','2024-01-01 00:00:00');
INSERT INTO `by_time` VALUES (33,'v33','2024-01-01 00:00:00');
INSERT INTO `by_time` VALUES (34,'v34','2024-01-01 00:00:00');
INSERT INTO `by_time` VALUES (35,'v35','2024-01-01 00:00:00');
INSERT INTO `by_time` VALUES (36,'v36','2024-01-01 00:00:00');
INSERT INTO `by_time` VALUES (37,'v37','2024-01-01 00:00:00');
INSERT INTO `by_time` VALUES (38,'v38','2024-01-01 00:00:00');
INSERT INTO `by_time` VALUES (39,'v39','2024-01-01 00:00:00');
INSERT INTO `by_time` VALUES (40,'v40','2024-01-02 00:00:00');
CREATE TABLE `finished` (
  `id` int(11) DEFAULT NULL,
  `v` varchar(20) DEFAULT NULL,
  `seen` timestamp NULL DEFAULT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
INSERT INTO `finished` VALUES (4,'v4','2024-01-01 00:00:00');
INSERT INTO `finished` VALUES (5,'v5','2024-01-01 00:00:00');
INSERT INTO `finished` VALUES (6,'v6','2024-01-01 00:00:00');
INSERT INTO `finished` VALUES (1,'v1','2024-01-01 00:00:00');
INSERT INTO `finished` VALUES (2,'v2','2024-01-01 00:00:00');
INSERT INTO `finished` VALUES (3,'v3','2024-01-01 00:00:00');
INSERT INTO `finished` VALUES (7,'v7','2024-01-01 00:00:00');
INSERT INTO `finished` VALUES (8,'v8','2024-01-01 00:00:00');
INSERT INTO `finished` VALUES (9,'v9','2024-01-01 00:00:00');
INSERT INTO `finished` VALUES (10,'v10','2024-01-01 00:00:00');
INSERT INTO `finished` VALUES (11,'v11','2024-01-01 00:00:00');
INSERT INTO `finished` VALUES (12,'v12','2024-01-01 00:00:00');
INSERT INTO `finished` VALUES (13,'v13','2024-01-01 00:00:00');
INSERT INTO `finished` VALUES (14,'v14','2024-01-01 00:00:00');
INSERT INTO `finished` VALUES (15,'v15','2024-01-01 00:00:00');
INSERT INTO `finished` VALUES (16,'v16','2024-01-01 00:00:00');
INSERT INTO `finished` VALUES (20,'v20','2024-01-01 00:00:00');
INSERT INTO `finished` VALUES (21,'v21','2024-01-01 00:00:00');
INSERT INTO `finished` VALUES (22,'v22','2024-01-01 00:00:00');
INSERT INTO `finished` VALUES (23,'v23','2024-01-01 00:00:00');
INSERT INTO `finished` VALUES (17,'v17','2024-01-01 00:00:00');
INSERT INTO `finished` VALUES (18,'v18','2024-01-01 00:00:00');
INSERT INTO `finished` VALUES (19,'v19','2024-01-01 00:00:00');
INSERT INTO `finished` VALUES (27,'v27','2024-01-01 00:00:00');
INSERT INTO `finished` VALUES (28,'v28','2024-01-01 00:00:00');
INSERT INTO `finished` VALUES (29,'v29','2024-01-01 00:00:00');
INSERT INTO `finished` VALUES (30,'v30','2024-01-01 00:00:00');
INSERT INTO `finished` VALUES (24,'v24','2024-01-01 00:00:00');
INSERT INTO `finished` VALUES (25,'v25','2024-01-01 00:00:00');
INSERT INTO `finished` VALUES (26,'v26','2024-01-01 00:00:00');
INSERT INTO `finished` VALUES (34,'v34','2024-01-01 00:00:00');
INSERT INTO `finished` VALUES (35,'v35','2024-01-01 00:00:00');
INSERT INTO `finished` VALUES (36,'v36','2024-01-01 00:00:00');
INSERT INTO `finished` VALUES (37,'v37','2024-01-01 00:00:00');
INSERT INTO `finished` VALUES (38,'v38','2024-01-01 00:00:00');
INSERT INTO `finished` VALUES (39,'v39','2024-01-01 00:00:00');
INSERT INTO `finished` VALUES (40,'v40','2024-01-02 00:00:00');
INSERT INTO `finished` VALUES (31,'v31','2024-01-01 00:00:00');
INSERT INTO `finished` VALUES (32,'v32','2024-01-01 00:00:00');
INSERT INTO `finished` VALUES (33,'v33','2024-01-01 00:00:00');
CREATE TABLE `killed_created` (
  `id` int(11) NOT NULL,
  `v` varchar(20) CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci DEFAULT NULL,
  `seen` timestamp NULL DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin COMMENT='Created by Penstock; its indexes follow the load';
INSERT INTO `killed_created` VALUES (1,'v1','2024-01-01 00:00:00');
INSERT INTO `killed_created` VALUES (2,'v2','2024-01-01 00:00:00');
INSERT INTO `killed_created` VALUES (3,'v3','2024-01-01 00:00:00');
INSERT INTO `killed_created` VALUES (4,'v4','2024-01-01 00:00:00');
INSERT INTO `killed_created` VALUES (5,'v5','2024-01-01 00:00:00');
INSERT INTO `killed_created` VALUES (6,'v6','2024-01-01 00:00:00');
INSERT INTO `killed_created` VALUES (7,'v7','2024-01-01 00:00:00');
INSERT INTO `killed_created` VALUES (8,'v8','2024-01-01 00:00:00');
INSERT INTO `killed_created` VALUES (9,'v9','2024-01-01 00:00:00');
INSERT INTO `killed_created` VALUES (10,'v10','2024-01-01 00:00:00');
INSERT INTO `killed_created` VALUES (11,'v11','2024-01-01 00:00:00');
INSERT INTO `killed_created` VALUES (12,'v12','2024-01-01 00:00:00');
INSERT INTO `killed_created` VALUES (13,'v13','2024-01-01 00:00:00');
INSERT INTO `killed_created` VALUES (14,'v14','2024-01-01 00:00:00');
INSERT INTO `killed_created` VALUES (15,'v15','2024-01-01 00:00:00');
INSERT INTO `killed_created` VALUES (16,'v16','2024-01-01 00:00:00');
INSERT INTO `killed_created` VALUES (17,'v17','2024-01-01 00:00:00');
INSERT INTO `killed_created` VALUES (18,'v18','2024-01-01 00:00:00');
INSERT INTO `killed_created` VALUES (19,'v19','2024-01-01 00:00:00');
INSERT INTO `killed_created` VALUES (20,'v20','2024-01-01 00:00:00');
CREATE TABLE `killed_ignore` (
  `id` int(11) NOT NULL,
  `v` varchar(20) DEFAULT NULL,
  `seen` timestamp NULL DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
INSERT INTO `killed_ignore` VALUES (1,'old',NULL);
INSERT INTO `killed_ignore` VALUES (2,'v2','2024-01-01 00:00:00');
INSERT INTO `killed_ignore` VALUES (3,'v3','2024-01-01 00:00:00');
INSERT INTO `killed_ignore` VALUES (4,'v4','2024-01-01 00:00:00');
INSERT INTO `killed_ignore` VALUES (5,'v5','2024-01-01 00:00:00');
INSERT INTO `killed_ignore` VALUES (6,'v6','2024-01-01 00:00:00');
INSERT INTO `killed_ignore` VALUES (7,'v7','2024-01-01 00:00:00');
INSERT INTO `killed_ignore` VALUES (8,'v8','2024-01-01 00:00:00');
INSERT INTO `killed_ignore` VALUES (9,'v9','2024-01-01 00:00:00');
INSERT INTO `killed_ignore` VALUES (10,'v10','2024-01-01 00:00:00');
INSERT INTO `killed_ignore` VALUES (11,'v11','2024-01-01 00:00:00');
INSERT INTO `killed_ignore` VALUES (12,'v12','2024-01-01 00:00:00');
INSERT INTO `killed_ignore` VALUES (13,'v13','2024-01-01 00:00:00');
INSERT INTO `killed_ignore` VALUES (14,'v14','2024-01-01 00:00:00');
INSERT INTO `killed_ignore` VALUES (15,'v15','2024-01-01 00:00:00');
INSERT INTO `killed_ignore` VALUES (16,'v16','2024-01-01 00:00:00');
INSERT INTO `killed_ignore` VALUES (17,'v17','2024-01-01 00:00:00');
INSERT INTO `killed_ignore` VALUES (18,'v18','2024-01-01 00:00:00');
INSERT INTO `killed_ignore` VALUES (19,'v19','2024-01-01 00:00:00');
INSERT INTO `killed_ignore` VALUES (20,'v20','2024-01-01 00:00:00');
INSERT INTO `killed_ignore` VALUES (40,'old',NULL);
INSERT INTO `killed_ignore` VALUES (99,'old',NULL);
CREATE TABLE `killed_insert` (
  `id` int(11) DEFAULT NULL,
  `v` varchar(20) DEFAULT NULL,
  `seen` timestamp NULL DEFAULT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
INSERT INTO `killed_insert` VALUES (1,'v1','2024-01-01 00:00:00');
INSERT INTO `killed_insert` VALUES (2,'v2','2024-01-01 00:00:00');
INSERT INTO `killed_insert` VALUES (3,'v3','2024-01-01 00:00:00');
INSERT INTO `killed_insert` VALUES (4,'v4','2024-01-01 00:00:00');
INSERT INTO `killed_insert` VALUES (5,'v5','2024-01-01 00:00:00');
INSERT INTO `killed_insert` VALUES (6,'v6','2024-01-01 00:00:00');
INSERT INTO `killed_insert` VALUES (7,'v7','2024-01-01 00:00:00');
INSERT INTO `killed_insert` VALUES (8,'v8','2024-01-01 00:00:00');
INSERT INTO `killed_insert` VALUES (9,'v9','2024-01-01 00:00:00');
INSERT INTO `killed_insert` VALUES (10,'v10','2024-01-01 00:00:00');
INSERT INTO `killed_insert` VALUES (11,'v11','2024-01-01 00:00:00');
INSERT INTO `killed_insert` VALUES (12,'v12','2024-01-01 00:00:00');
INSERT INTO `killed_insert` VALUES (13,'v13','2024-01-01 00:00:00');
INSERT INTO `killed_insert` VALUES (14,'v14','2024-01-01 00:00:00');
INSERT INTO `killed_insert` VALUES (15,'v15','2024-01-01 00:00:00');
INSERT INTO `killed_insert` VALUES (16,'v16','2024-01-01 00:00:00');
INSERT INTO `killed_insert` VALUES (17,'v17','2024-01-01 00:00:00');
INSERT INTO `killed_insert` VALUES (18,'v18','2024-01-01 00:00:00');
INSERT INTO `killed_insert` VALUES (19,'v19','2024-01-01 00:00:00');
INSERT INTO `killed_insert` VALUES (20,'v20','2024-01-01 00:00:00');
CREATE TABLE `killed_overwrite` (
  `id` int(11) NOT NULL,
  `v` varchar(20) DEFAULT NULL,
  `seen` timestamp NULL DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
INSERT INTO `killed_overwrite` VALUES (1,'old',NULL);
INSERT INTO `killed_overwrite` VALUES (40,'old',NULL);
INSERT INTO `killed_overwrite` VALUES (99,'old',NULL);
CREATE TABLE `killed_replace` (
  `id` int(11) NOT NULL,
  `v` varchar(20) DEFAULT NULL,
  `seen` timestamp NULL DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
INSERT INTO `killed_replace` VALUES (1,'v1','2024-01-01 00:00:00');
INSERT INTO `killed_replace` VALUES (2,'v2','2024-01-01 00:00:00');
INSERT INTO `killed_replace` VALUES (3,'v3','2024-01-01 00:00:00');
INSERT INTO `killed_replace` VALUES (4,'v4','2024-01-01 00:00:00');
INSERT INTO `killed_replace` VALUES (5,'v5','2024-01-01 00:00:00');
INSERT INTO `killed_replace` VALUES (6,'v6','2024-01-01 00:00:00');
INSERT INTO `killed_replace` VALUES (7,'v7','2024-01-01 00:00:00');
INSERT INTO `killed_replace` VALUES (8,'v8','2024-01-01 00:00:00');
INSERT INTO `killed_replace` VALUES (9,'v9','2024-01-01 00:00:00');
INSERT INTO `killed_replace` VALUES (10,'v10','2024-01-01 00:00:00');
INSERT INTO `killed_replace` VALUES (11,'v11','2024-01-01 00:00:00');
INSERT INTO `killed_replace` VALUES (12,'v12','2024-01-01 00:00:00');
INSERT INTO `killed_replace` VALUES (13,'v13','2024-01-01 00:00:00');
INSERT INTO `killed_replace` VALUES (14,'v14','2024-01-01 00:00:00');
INSERT INTO `killed_replace` VALUES (15,'v15','2024-01-01 00:00:00');
INSERT INTO `killed_replace` VALUES (16,'v16','2024-01-01 00:00:00');
INSERT INTO `killed_replace` VALUES (17,'v17','2024-01-01 00:00:00');
INSERT INTO `killed_replace` VALUES (18,'v18','2024-01-01 00:00:00');
INSERT INTO `killed_replace` VALUES (19,'v19','2024-01-01 00:00:00');
INSERT INTO `killed_replace` VALUES (20,'v20','2024-01-01 00:00:00');
INSERT INTO `killed_replace` VALUES (40,'old',NULL);
INSERT INTO `killed_replace` VALUES (99,'old',NULL);
CREATE TABLE `killed_upsert` (
  `id` int(11) NOT NULL,
  `v` varchar(20) DEFAULT NULL,
  `seen` timestamp NULL DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
INSERT INTO `killed_upsert` VALUES (1,'v1','2024-01-01 00:00:00');
INSERT INTO `killed_upsert` VALUES (2,'v2','2024-01-01 00:00:00');
INSERT INTO `killed_upsert` VALUES (3,'v3','2024-01-01 00:00:00');
INSERT INTO `killed_upsert` VALUES (4,'v4','2024-01-01 00:00:00');
INSERT INTO `killed_upsert` VALUES (5,'v5','2024-01-01 00:00:00');
INSERT INTO `killed_upsert` VALUES (6,'v6','2024-01-01 00:00:00');
INSERT INTO `killed_upsert` VALUES (7,'v7','2024-01-01 00:00:00');
INSERT INTO `killed_upsert` VALUES (8,'v8','2024-01-01 00:00:00');
INSERT INTO `killed_upsert` VALUES (9,'v9','2024-01-01 00:00:00');
INSERT INTO `killed_upsert` VALUES (10,'v10','2024-01-01 00:00:00');
INSERT INTO `killed_upsert` VALUES (11,'v11','2024-01-01 00:00:00');
INSERT INTO `killed_upsert` VALUES (12,'v12','2024-01-01 00:00:00');
INSERT INTO `killed_upsert` VALUES (13,'v13','2024-01-01 00:00:00');
INSERT INTO `killed_upsert` VALUES (14,'v14','2024-01-01 00:00:00');
INSERT INTO `killed_upsert` VALUES (15,'v15','2024-01-01 00:00:00');
INSERT INTO `killed_upsert` VALUES (16,'v16','2024-01-01 00:00:00');
INSERT INTO `killed_upsert` VALUES (17,'v17','2024-01-01 00:00:00');
INSERT INTO `killed_upsert` VALUES (18,'v18','2024-01-01 00:00:00');
INSERT INTO `killed_upsert` VALUES (19,'v19','2024-01-01 00:00:00');
INSERT INTO `killed_upsert` VALUES (20,'v20','2024-01-01 00:00:00');
INSERT INTO `killed_upsert` VALUES (40,'old',NULL);
INSERT INTO `killed_upsert` VALUES (99,'old',NULL);
CREATE TABLE `only_new` (
  `id` int(11) DEFAULT NULL,
  `v` varchar(20) DEFAULT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
INSERT INTO `only_new` VALUES (1,'a');
CREATE TABLE `pair_1` (
  `id` int(11) DEFAULT NULL,
  `v` varchar(20) DEFAULT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
INSERT INTO `pair_1` VALUES (1,'one');
CREATE TABLE `pair_2` (
  `id` int(11) DEFAULT NULL,
  `v` varchar(20) DEFAULT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
INSERT INTO `pair_2` VALUES (9,'old');
CREATE TABLE `penstock_new_0c093474dbd83106ac6f987c409dfea3` (
  `id` int(11) NOT NULL,
  `v` varchar(20) DEFAULT NULL,
  `seen` timestamp NULL DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
INSERT INTO `penstock_new_0c093474dbd83106ac6f987c409dfea3` VALUES (1,'v1','2024-01-01 00:00:00');
INSERT INTO `penstock_new_0c093474dbd83106ac6f987c409dfea3` VALUES (2,'v2','2024-01-01 00:00:00');
INSERT INTO `penstock_new_0c093474dbd83106ac6f987c409dfea3` VALUES (3,'v3','2024-01-01 00:00:00');
INSERT INTO `penstock_new_0c093474dbd83106ac6f987c409dfea3` VALUES (4,'v4','2024-01-01 00:00:00');
INSERT INTO `penstock_new_0c093474dbd83106ac6f987c409dfea3` VALUES (5,'v5','2024-01-01 00:00:00');
INSERT INTO `penstock_new_0c093474dbd83106ac6f987c409dfea3` VALUES (6,'v6','2024-01-01 00:00:00');
INSERT INTO `penstock_new_0c093474dbd83106ac6f987c409dfea3` VALUES (7,'v7','2024-01-01 00:00:00');
INSERT INTO `penstock_new_0c093474dbd83106ac6f987c409dfea3` VALUES (8,'v8','2024-01-01 00:00:00');
INSERT INTO `penstock_new_0c093474dbd83106ac6f987c409dfea3` VALUES (9,'v9','2024-01-01 00:00:00');
INSERT INTO `penstock_new_0c093474dbd83106ac6f987c409dfea3` VALUES (10,'v10','2024-01-01 00:00:00');
INSERT INTO `penstock_new_0c093474dbd83106ac6f987c409dfea3` VALUES (11,'v11','2024-01-01 00:00:00');
INSERT INTO `penstock_new_0c093474dbd83106ac6f987c409dfea3` VALUES (12,'v12','2024-01-01 00:00:00');
INSERT INTO `penstock_new_0c093474dbd83106ac6f987c409dfea3` VALUES (13,'v13','2024-01-01 00:00:00');
INSERT INTO `penstock_new_0c093474dbd83106ac6f987c409dfea3` VALUES (14,'v14','2024-01-01 00:00:00');
INSERT INTO `penstock_new_0c093474dbd83106ac6f987c409dfea3` VALUES (15,'v15','2024-01-01 00:00:00');
INSERT INTO `penstock_new_0c093474dbd83106ac6f987c409dfea3` VALUES (16,'v16','2024-01-01 00:00:00');
INSERT INTO `penstock_new_0c093474dbd83106ac6f987c409dfea3` VALUES (17,'v17','2024-01-01 00:00:00');
INSERT INTO `penstock_new_0c093474dbd83106ac6f987c409dfea3` VALUES (18,'v18','2024-01-01 00:00:00');
INSERT INTO `penstock_new_0c093474dbd83106ac6f987c409dfea3` VALUES (19,'v19','2024-01-01 00:00:00');
INSERT INTO `penstock_new_0c093474dbd83106ac6f987c409dfea3` VALUES (20,'v20','2024-01-01 00:00:00');
CREATE TABLE `penstock_new_cdd7aba43af234ecb14b7968afaa6f4c_1` (
  `id` int(11) DEFAULT NULL,
  `v` varchar(20) DEFAULT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
INSERT INTO `penstock_new_cdd7aba43af234ecb14b7968afaa6f4c_1` VALUES (2,'two');
CREATE TABLE `penstock_rejects` (
  `run_id` char(32) NOT NULL,
  `slice_number` int(11) NOT NULL,
  `reject_number` bigint(20) NOT NULL,
  `state` varchar(16) NOT NULL,
  `column_name` text DEFAULT NULL,
  `cause` varchar(32) NOT NULL,
  `detail` text NOT NULL,
  `row_data` longtext NOT NULL,
  PRIMARY KEY (`run_id`,`slice_number`,`reject_number`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO `penstock_rejects` VALUES ('2af19a792e7333ebad681616568364f7',10,1,'Rejected','v','CheckConstraint','CONSTRAINT `rejected_v` failed for `format1_to`.`rejected`','{\"id\":\"35\",\"v\":\"v35\",\"seen\":\"2024-01-01 00:00:00\"}');
INSERT INTO `penstock_rejects` VALUES ('5164e130108e3035b8bbb2c12d06f60e',1,1,'RolledBack',NULL,'BadRecord','mixed/ragged.csv line 3: the record has 1 fields instead of 2; put quotes around values that hold the separator, or set delimiter or skipLines in source.files.csv','{\"id\":\"5\",\"v\":null}');
INSERT INTO `penstock_rejects` VALUES ('e0949512dd853c429c2b430cc678eb64',3,1,'RolledBack','v','CheckConstraint','CONSTRAINT `rolled_back_v` failed for `format1_to`.`rolled_back`','{\"id\":\"35\",\"v\":\"v35\",\"seen\":\"2024-01-01 00:00:00\"}');
CREATE TABLE `penstock_runs` (
  `run_id` char(32) NOT NULL,
  `format_version` int(11) NOT NULL,
  `job_id` char(32) NOT NULL,
  `run_number` bigint(20) NOT NULL,
  `job` text NOT NULL,
  `run_key` text NOT NULL,
  `attempt` varchar(64) NOT NULL,
  `attempts` longtext NOT NULL,
  `plan` longtext DEFAULT NULL,
  `steps_done` text NOT NULL,
  `step_started` text DEFAULT NULL,
  `slices_total` int(11) DEFAULT 0,
  `slices_done` int(11) DEFAULT 0,
  `rows_written` bigint(20) DEFAULT 0,
  `rows_dirty` bigint(20) DEFAULT 0,
  `rows_skipped` bigint(20) DEFAULT 0,
  `bytes_read` bigint(20) DEFAULT 0,
  `zero_dates` bigint(20) DEFAULT 0,
  `nul_characters` bigint(20) DEFAULT 0,
  `excess_precision` bigint(20) DEFAULT 0,
  `failure_reason` text DEFAULT NULL,
  `failure_message` text DEFAULT NULL,
  `failure_dirty` bigint(20) DEFAULT 0,
  `finished_by` text DEFAULT NULL,
  `rows_remain` int(11) DEFAULT 0,
  `started_at` datetime DEFAULT NULL,
  `finished_at` datetime DEFAULT NULL,
  PRIMARY KEY (`run_id`),
  UNIQUE KEY `job_id` (`job_id`,`run_number`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO `penstock_runs` VALUES ('09091ba0c54b3fea9933eacb22c74f66',1,'218226044917365a82650d8437f057f0',1,'default/killed-replace','2027-01-01T08:31:49Z-1','penstock-41e87346929e3e20a96e','5139929a-ee12-477a-a5f3-ea93a117a9a2/1','{\"fingerprint\":\"e5a28760029e381ab6d5059d7cf5cc39\",\"tables\":[{\"name\":\"killed_replace\",\"memo\":\"{\\\"name\\\":\\\"killed_replace\\\",\\\"origins\\\":[{\\\"datastore\\\":\\\"from\\\",\\\"schema\\\":null,\\\"table\\\":null,\\\"only\\\":false}],\\\"override\\\":-1}\",\"firstSlice\":0,\"slices\":4,\"stage\":0,\"columns\":[\"id\",\"v\",\"seen\"],\"forms\":[\"TEXT\",\"TEXT\",\"INSTANT\"],\"zones\":\"\",\"rowsEstimated\":40,\"references\":[],\"wasEmpty\":false,\"afterLoad\":[],\"marks\":[],\"fromMarks\":false}],\"limit\":null,\"note\":\"\"}','preSql-6235bf0b65563be7',NULL,4,2,20,0,0,462,0,0,0,NULL,NULL,0,NULL,0,'2027-01-01 08:31:49',NULL);
INSERT INTO `penstock_runs` VALUES ('0c093474dbd83106ac6f987c409dfea3',1,'3142c8550a2534fab8f4bcb4a15b6f3e',1,'default/killed-overwrite','2027-01-01T08:31:52Z-1','penstock-f156acfb897735bab120','d17d64d8-ab6c-4d1c-a7b3-bb72da3fa0a9/1','{\"fingerprint\":\"586d7a01f59b3ad7ab4031122e4bdbec\",\"tables\":[{\"name\":\"killed_overwrite\",\"memo\":\"{\\\"name\\\":\\\"killed_overwrite\\\",\\\"origins\\\":[{\\\"datastore\\\":\\\"from\\\",\\\"schema\\\":null,\\\"table\\\":null,\\\"only\\\":false}],\\\"override\\\":-1}\",\"firstSlice\":0,\"slices\":4,\"stage\":0,\"columns\":[\"id\",\"v\",\"seen\"],\"forms\":[\"TEXT\",\"TEXT\",\"INSTANT\"],\"zones\":\"\",\"rowsEstimated\":40,\"references\":[],\"wasEmpty\":false,\"afterLoad\":[],\"marks\":[],\"fromMarks\":false}],\"limit\":null,\"note\":\"\"}','preSql-4c5713b5fc8635fb',NULL,4,2,20,0,0,462,0,0,0,NULL,NULL,0,NULL,0,'2027-01-01 08:31:52',NULL);
INSERT INTO `penstock_runs` VALUES ('1039ae0aaf953fd8a7517f06890c70b4',1,'2b0e2c5221993772a77e9ce981f5f8c1',1,'default/killed-upsert','2027-01-01T08:31:46Z-1','penstock-9ba99524dc813bfd8b7f','2184c043-c4d7-4b2c-bb20-1518ac4afd6e/1','{\"fingerprint\":\"2ad69af8b70539b0aab8577925d1db69\",\"tables\":[{\"name\":\"killed_upsert\",\"memo\":\"{\\\"name\\\":\\\"killed_upsert\\\",\\\"origins\\\":[{\\\"datastore\\\":\\\"from\\\",\\\"schema\\\":null,\\\"table\\\":null,\\\"only\\\":false}],\\\"override\\\":-1}\",\"firstSlice\":0,\"slices\":4,\"stage\":0,\"columns\":[\"id\",\"v\",\"seen\"],\"forms\":[\"TEXT\",\"TEXT\",\"INSTANT\"],\"zones\":\"\",\"rowsEstimated\":40,\"references\":[],\"wasEmpty\":false,\"afterLoad\":[],\"marks\":[],\"fromMarks\":false}],\"limit\":null,\"note\":\"\"}','preSql-d29e3d600bf73025',NULL,4,2,20,0,0,462,0,0,0,NULL,NULL,0,NULL,0,'2027-01-01 08:31:46',NULL);
INSERT INTO `penstock_runs` VALUES ('254562acb30936669919e22b2bd58db5',1,'4a3a2ec89c5f3eeb96bf3cd2ad30640f',1,'default/killed-ignore','2027-01-01T08:31:42Z-1','penstock-7c95893db6463baca1ae','b986c286-312c-43b8-bbac-978a1383400d/1','{\"fingerprint\":\"bc22fada586e3eaaa13a87d08e3dcb43\",\"tables\":[{\"name\":\"killed_ignore\",\"memo\":\"{\\\"name\\\":\\\"killed_ignore\\\",\\\"origins\\\":[{\\\"datastore\\\":\\\"from\\\",\\\"schema\\\":null,\\\"table\\\":null,\\\"only\\\":false}],\\\"override\\\":-1}\",\"firstSlice\":0,\"slices\":4,\"stage\":0,\"columns\":[\"id\",\"v\",\"seen\"],\"forms\":[\"TEXT\",\"TEXT\",\"INSTANT\"],\"zones\":\"\",\"rowsEstimated\":40,\"references\":[],\"wasEmpty\":false,\"afterLoad\":[],\"marks\":[],\"fromMarks\":false}],\"limit\":null,\"note\":\"\"}','preSql-5eaff7f788393c6f',NULL,4,2,19,0,1,462,0,0,0,NULL,NULL,0,NULL,0,'2027-01-01 08:31:43',NULL);
INSERT INTO `penstock_runs` VALUES ('2af19a792e7333ebad681616568364f7',1,'25dc8e7d5b7130ab92930a1d6b16cf3e',1,'default/rejected','2027-01-01T08:31:37Z-1','penstock-8b8e523c34d23c509ea5','c223959b-cfe3-44d9-a693-ce9fd3c26f15/1','{\"fingerprint\":\"a7d701391e4c340e96144a5fd00e256f\",\"tables\":[{\"name\":\"rejected\",\"memo\":\"{\\\"name\\\":\\\"rejected\\\",\\\"origins\\\":[{\\\"datastore\\\":\\\"from\\\",\\\"schema\\\":null,\\\"table\\\":null,\\\"only\\\":false}],\\\"override\\\":-1}\",\"firstSlice\":0,\"slices\":12,\"stage\":0,\"columns\":[\"id\",\"v\",\"seen\"],\"forms\":[\"TEXT\",\"TEXT\",\"INSTANT\"],\"zones\":\"\",\"rowsEstimated\":40,\"references\":[],\"wasEmpty\":true,\"afterLoad\":[],\"marks\":[],\"fromMarks\":false}],\"limit\":null,\"note\":\"\"}','post-sequences',NULL,12,12,39,1,0,942,0,0,0,NULL,NULL,0,'c223959b-cfe3-44d9-a693-ce9fd3c26f15',1,'2027-01-01 08:31:37','2027-01-01 08:31:37');
INSERT INTO `penstock_runs` VALUES ('3c38e002f2e83bd39bf9a8c3fea4cc9c',1,'81d97935af0c329399fbde63f2230f2b',1,'default/killed-created','2027-01-01T08:31:54Z-1','penstock-a1d45d25a14d3d43a2ed','bcf25918-ca7c-49c1-ab2f-b0a87e8d5a97/1','{\"fingerprint\":\"f09714aeebf73f139399dedd091420e5\",\"tables\":[{\"name\":\"killed_created\",\"memo\":\"{\\\"name\\\":\\\"killed_created\\\",\\\"origins\\\":[{\\\"datastore\\\":\\\"from\\\",\\\"schema\\\":null,\\\"table\\\":null,\\\"only\\\":false}],\\\"override\\\":-1}\",\"firstSlice\":0,\"slices\":4,\"stage\":0,\"columns\":[\"id\",\"v\",\"seen\"],\"forms\":[\"TEXT\",\"TEXT\",\"INSTANT\"],\"zones\":\"\",\"rowsEstimated\":40,\"references\":[],\"wasEmpty\":true,\"afterLoad\":[\"ALTER TABLE `format1_to`.`killed_created` ADD INDEX (`v`), COMMENT=\'\'\"],\"marks\":[],\"fromMarks\":false}],\"limit\":null,\"note\":\"\"}','',NULL,4,2,20,0,0,462,0,0,0,NULL,NULL,0,NULL,0,'2027-01-01 08:31:55',NULL);
INSERT INTO `penstock_runs` VALUES ('44f71c2588253d17b2263f1f55069498',1,'1e559b4c406e35bf835966a9c9f5abd7',1,'default/by-number','2027-01-01T08:31:32Z-1','penstock-ec53bfd1f7ee3ea7a520','6ddcc740-e5db-4db0-adad-aabd0a66f946/1','{\"fingerprint\":\"f4977cd7162537bdbace3eabca3401fa\",\"tables\":[{\"name\":\"by_number\",\"memo\":\"{\\\"name\\\":\\\"by_number\\\",\\\"origins\\\":[{\\\"datastore\\\":\\\"from\\\",\\\"schema\\\":null,\\\"table\\\":null,\\\"only\\\":false}],\\\"override\\\":-1}\",\"firstSlice\":0,\"slices\":12,\"stage\":0,\"columns\":[\"id\",\"v\",\"seen\"],\"forms\":[\"TEXT\",\"TEXT\",\"INSTANT\"],\"zones\":\"\",\"rowsEstimated\":40,\"references\":[],\"wasEmpty\":true,\"afterLoad\":[],\"marks\":[{\"id\":\"622e74e228263cb19c5b9f6badf58dce\",\"subject\":\"format1_from.items\",\"column\":\"id\",\"value\":\"40\"}],\"fromMarks\":false}],\"limit\":null,\"note\":\"\"}','post-sequences',NULL,12,12,40,0,0,942,0,0,0,NULL,NULL,0,'6ddcc740-e5db-4db0-adad-aabd0a66f946',1,'2027-01-01 08:31:32','2027-01-01 08:31:33');
INSERT INTO `penstock_runs` VALUES ('5164e130108e3035b8bbb2c12d06f60e',1,'0586698644fc364d946c01e294d0275c',1,'default/bad-file','2027-01-01T08:31:36Z-1','penstock-33f1ffa6ccc73f7696de','9d1d02c9-a7f5-4536-8bee-e6ff6989e140/1','{\"fingerprint\":\"6042b0a4ffbd3667b145efca4030ff80\",\"tables\":[{\"name\":\"bad_file\",\"memo\":\"{\\\"slots\\\":[{\\\"column\\\":\\\"id\\\",\\\"field\\\":{\\\"name\\\":\\\"id\\\",\\\"kind\\\":\\\"UNTYPED\\\",\\\"precision\\\":0,\\\"scale\\\":0},\\\"constant\\\":null},{\\\"column\\\":\\\"v\\\",\\\"field\\\":{\\\"name\\\":\\\"v\\\",\\\"kind\\\":\\\"UNTYPED\\\",\\\"precision\\\":0,\\\"scale\\\":0},\\\"constant\\\":null}],\\\"width\\\":0}\",\"firstSlice\":0,\"slices\":2,\"stage\":0,\"columns\":[\"id\",\"v\"],\"forms\":[\"SPELLED\",\"SPELLED\"],\"zones\":\"\",\"rowsEstimated\":0,\"references\":[],\"wasEmpty\":true,\"afterLoad\":[],\"marks\":[],\"fromMarks\":false}],\"limit\":\"FewFiles\",\"note\":\"\"}','',NULL,2,1,3,0,0,6,0,0,0,'DirtyLimitExceeded','dirty rows exceed the limit of 0 (the last: BadRecord at mixed/ragged.csv line 3: the record has 1 fields instead of 2; put quotes around values that hold the separator, or set delimiter or skipLines in source.files.csv). They are saved, and `penstock rejects` prints them; mend them or raise channel.errorLimit, then retry',1,NULL,0,'2027-01-01 08:31:36',NULL);
INSERT INTO `penstock_runs` VALUES ('b7981492a8c133068122c605a97ef59c',1,'4b08ac345b0c3a0e93ff53ed3e4b2a59',1,'default/killed-insert','2027-01-01T08:31:39Z-1','penstock-969f8238f68637f9862c','e5cf088a-5b13-4747-bae5-fdeb248bd37a/1','{\"fingerprint\":\"24d5fbbe0596304bb8ef15df6bd17e73\",\"tables\":[{\"name\":\"killed_insert\",\"memo\":\"{\\\"name\\\":\\\"killed_insert\\\",\\\"origins\\\":[{\\\"datastore\\\":\\\"from\\\",\\\"schema\\\":null,\\\"table\\\":null,\\\"only\\\":false}],\\\"override\\\":-1}\",\"firstSlice\":0,\"slices\":4,\"stage\":0,\"columns\":[\"id\",\"v\",\"seen\"],\"forms\":[\"TEXT\",\"TEXT\",\"INSTANT\"],\"zones\":\"\",\"rowsEstimated\":40,\"references\":[],\"wasEmpty\":true,\"afterLoad\":[],\"marks\":[],\"fromMarks\":false}],\"limit\":null,\"note\":\"\"}','preSql-8baf60cbc71a3fc7',NULL,4,2,20,0,0,462,0,0,0,NULL,NULL,0,NULL,0,'2027-01-01 08:31:39',NULL);
INSERT INTO `penstock_runs` VALUES ('c215c79d991634f68af65762e844c992',1,'6760ad81e6f33ef2a9f7914014774642',1,'default/finished','once','penstock-d5a5c982ec9436dc8f38','2db8dd1d-d684-4593-83b3-56e395b038c3/1','{\"fingerprint\":\"12d8a85fd74e367cbd66950aa4d01da2\",\"tables\":[{\"name\":\"finished\",\"memo\":\"{\\\"name\\\":\\\"finished\\\",\\\"origins\\\":[{\\\"datastore\\\":\\\"from\\\",\\\"schema\\\":null,\\\"table\\\":null,\\\"only\\\":false}],\\\"override\\\":-1}\",\"firstSlice\":0,\"slices\":12,\"stage\":0,\"columns\":[\"id\",\"v\",\"seen\"],\"forms\":[\"TEXT\",\"TEXT\",\"INSTANT\"],\"zones\":\"\",\"rowsEstimated\":40,\"references\":[],\"wasEmpty\":true,\"afterLoad\":[],\"marks\":[],\"fromMarks\":false}],\"limit\":null,\"note\":\"\"}','post-sequences',NULL,12,12,40,0,0,942,0,0,0,NULL,NULL,0,'2db8dd1d-d684-4593-83b3-56e395b038c3',1,'2027-01-01 08:31:30','2027-01-01 08:31:30');
INSERT INTO `penstock_runs` VALUES ('cc1b1b554da2338fb1c926fab21e91e4',1,'905943e2b4b837d8a8fa19d0efba9607',1,'default/by-time','2027-01-01T08:31:34Z-1','penstock-b6b54d3b74a33b1c83ec','c939218d-9c95-47c1-983b-dce1bd33ef9e/1','{\"fingerprint\":\"eafdd1301c103f54bf2a7e78c505d369\",\"tables\":[{\"name\":\"by_time\",\"memo\":\"{\\\"name\\\":\\\"by_time\\\",\\\"origins\\\":[{\\\"datastore\\\":\\\"from\\\",\\\"schema\\\":null,\\\"table\\\":null,\\\"only\\\":false}],\\\"override\\\":-1}\",\"firstSlice\":0,\"slices\":12,\"stage\":0,\"columns\":[\"id\",\"v\",\"seen\"],\"forms\":[\"TEXT\",\"TEXT\",\"INSTANT\"],\"zones\":\"\",\"rowsEstimated\":40,\"references\":[],\"wasEmpty\":true,\"afterLoad\":[],\"marks\":[{\"id\":\"62d28c952a833262bc58764746e48ea8\",\"subject\":\"format1_from.items\",\"column\":\"seen\",\"value\":\"2024-01-02 00:00:00\"}],\"fromMarks\":false}],\"limit\":null,\"note\":\"\"}','post-sequences',NULL,12,12,40,0,0,942,0,0,0,NULL,NULL,0,'c939218d-9c95-47c1-983b-dce1bd33ef9e',1,'2027-01-01 08:31:34','2027-01-01 08:31:34');
INSERT INTO `penstock_runs` VALUES ('cdd7aba43af234ecb14b7968afaa6f4c',1,'61b1ab95520531c099330e556a376f5c',1,'default/half-swapped','2027-01-01T08:31:31Z-1','penstock-0c1a0c4915863eec8d49','3861d9a1-3b44-4d8c-8f17-1818142ab820/1','{\"fingerprint\":\"26a205c9400135b9af66a69b32a4ad26\",\"tables\":[{\"name\":\"pair_1\",\"memo\":\"{\\\"name\\\":\\\"pair_1\\\",\\\"origins\\\":[{\\\"datastore\\\":\\\"from\\\",\\\"schema\\\":\\\"format1_from\\\",\\\"table\\\":\\\"pair_1\\\",\\\"only\\\":false}],\\\"override\\\":-1}\",\"firstSlice\":0,\"slices\":1,\"stage\":0,\"columns\":[\"id\",\"v\"],\"forms\":[\"TEXT\",\"TEXT\"],\"zones\":\"\",\"rowsEstimated\":1,\"references\":[],\"wasEmpty\":false,\"afterLoad\":[],\"marks\":[],\"fromMarks\":false},{\"name\":\"pair_2\",\"memo\":\"{\\\"name\\\":\\\"pair_2\\\",\\\"origins\\\":[{\\\"datastore\\\":\\\"from\\\",\\\"schema\\\":\\\"format1_from\\\",\\\"table\\\":\\\"pair_2\\\",\\\"only\\\":false}],\\\"override\\\":-1}\",\"firstSlice\":1,\"slices\":1,\"stage\":0,\"columns\":[\"id\",\"v\"],\"forms\":[\"TEXT\",\"TEXT\"],\"zones\":\"\",\"rowsEstimated\":1,\"references\":[],\"wasEmpty\":false,\"afterLoad\":[],\"marks\":[],\"fromMarks\":false}],\"limit\":null,\"note\":\"\"}','post0',NULL,2,2,2,0,0,8,0,0,0,NULL,NULL,0,NULL,0,'2027-01-01 08:31:31',NULL);
INSERT INTO `penstock_runs` VALUES ('da166f382c8b3443a11b51c5793cb67a',1,'809c94def0a33a2a95ade50676c14af2',1,'default/only-new','2027-01-01T08:31:35Z-1','penstock-5f4d36270d6438dfbeeb','fe856dba-1b79-41ce-a319-22755c8c5110/1','{\"fingerprint\":\"2027ba3a18db3ba6b14b12956864ab25\",\"tables\":[{\"name\":\"only_new\",\"memo\":\"{\\\"slots\\\":[{\\\"column\\\":\\\"id\\\",\\\"field\\\":{\\\"name\\\":\\\"id\\\",\\\"kind\\\":\\\"UNTYPED\\\",\\\"precision\\\":0,\\\"scale\\\":0},\\\"constant\\\":null},{\\\"column\\\":\\\"v\\\",\\\"field\\\":{\\\"name\\\":\\\"v\\\",\\\"kind\\\":\\\"UNTYPED\\\",\\\"precision\\\":0,\\\"scale\\\":0},\\\"constant\\\":null}],\\\"width\\\":0}\",\"firstSlice\":0,\"slices\":1,\"stage\":0,\"columns\":[\"id\",\"v\"],\"forms\":[\"SPELLED\",\"SPELLED\"],\"zones\":\"\",\"rowsEstimated\":0,\"references\":[],\"wasEmpty\":true,\"afterLoad\":[],\"marks\":[],\"fromMarks\":false}],\"limit\":\"FewFiles\",\"note\":\"\"}','post-sequences',NULL,1,1,1,0,0,2,0,0,0,NULL,NULL,0,'fe856dba-1b79-41ce-a319-22755c8c5110',1,'2027-01-01 08:31:35','2027-01-01 08:31:35');
INSERT INTO `penstock_runs` VALUES ('e0949512dd853c429c2b430cc678eb64',1,'38c50ef234eb3371a8b001ee621aec0b',1,'default/rolled-back','2027-01-01T08:31:38Z-1','penstock-b471b616dc5c3232bc78','4fe791c0-abf6-43f9-b5a5-3940a845c31e/1','{\"fingerprint\":\"65ff40ae37cf39a2a9b81891170088c4\",\"tables\":[{\"name\":\"rolled_back\",\"memo\":\"{\\\"name\\\":\\\"rolled_back\\\",\\\"origins\\\":[{\\\"datastore\\\":\\\"from\\\",\\\"schema\\\":null,\\\"table\\\":null,\\\"only\\\":false}],\\\"override\\\":-1}\",\"firstSlice\":0,\"slices\":4,\"stage\":0,\"columns\":[\"id\",\"v\",\"seen\"],\"forms\":[\"TEXT\",\"TEXT\",\"INSTANT\"],\"zones\":\"\",\"rowsEstimated\":40,\"references\":[],\"wasEmpty\":true,\"afterLoad\":[],\"marks\":[],\"fromMarks\":false}],\"limit\":null,\"note\":\"\"}','',NULL,4,3,30,0,0,702,0,0,0,'DirtyLimitExceeded','dirty rows exceed the limit of 0 (the last: CheckConstraint in column v). They are saved, and `penstock rejects` prints them; mend them or raise channel.errorLimit, then retry',1,NULL,0,'2027-01-01 08:31:38',NULL);
CREATE TABLE `penstock_slices` (
  `run_id` char(32) NOT NULL,
  `slice_number` int(11) NOT NULL,
  `definition` longtext NOT NULL,
  `done` int(11) NOT NULL,
  PRIMARY KEY (`run_id`,`slice_number`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO `penstock_slices` VALUES ('09091ba0c54b3fea9933eacb22c74f66',0,'{\"number\":0,\"table\":0,\"datastore\":\"from\",\"origin\":\"format1_from.items\",\"range\":{\"key\":[\"id\"],\"order\":\"number\",\"from\":[],\"to\":[\"11\"],\"nulls\":false},\"extent\":[],\"loads\":null}',1);
INSERT INTO `penstock_slices` VALUES ('09091ba0c54b3fea9933eacb22c74f66',1,'{\"number\":1,\"table\":0,\"datastore\":\"from\",\"origin\":\"format1_from.items\",\"range\":{\"key\":[\"id\"],\"order\":\"number\",\"from\":[\"11\"],\"to\":[\"21\"],\"nulls\":false},\"extent\":[],\"loads\":null}',1);
INSERT INTO `penstock_slices` VALUES ('09091ba0c54b3fea9933eacb22c74f66',2,'{\"number\":2,\"table\":0,\"datastore\":\"from\",\"origin\":\"format1_from.items\",\"range\":{\"key\":[\"id\"],\"order\":\"number\",\"from\":[\"21\"],\"to\":[\"31\"],\"nulls\":false},\"extent\":[],\"loads\":null}',0);
INSERT INTO `penstock_slices` VALUES ('09091ba0c54b3fea9933eacb22c74f66',3,'{\"number\":3,\"table\":0,\"datastore\":\"from\",\"origin\":\"format1_from.items\",\"range\":{\"key\":[\"id\"],\"order\":\"number\",\"from\":[\"31\"],\"to\":[],\"nulls\":false},\"extent\":[],\"loads\":null}',0);
INSERT INTO `penstock_slices` VALUES ('0c093474dbd83106ac6f987c409dfea3',0,'{\"number\":0,\"table\":0,\"datastore\":\"from\",\"origin\":\"format1_from.items\",\"range\":{\"key\":[\"id\"],\"order\":\"number\",\"from\":[],\"to\":[\"11\"],\"nulls\":false},\"extent\":[],\"loads\":null}',1);
INSERT INTO `penstock_slices` VALUES ('0c093474dbd83106ac6f987c409dfea3',1,'{\"number\":1,\"table\":0,\"datastore\":\"from\",\"origin\":\"format1_from.items\",\"range\":{\"key\":[\"id\"],\"order\":\"number\",\"from\":[\"11\"],\"to\":[\"21\"],\"nulls\":false},\"extent\":[],\"loads\":null}',1);
INSERT INTO `penstock_slices` VALUES ('0c093474dbd83106ac6f987c409dfea3',2,'{\"number\":2,\"table\":0,\"datastore\":\"from\",\"origin\":\"format1_from.items\",\"range\":{\"key\":[\"id\"],\"order\":\"number\",\"from\":[\"21\"],\"to\":[\"31\"],\"nulls\":false},\"extent\":[],\"loads\":null}',0);
INSERT INTO `penstock_slices` VALUES ('0c093474dbd83106ac6f987c409dfea3',3,'{\"number\":3,\"table\":0,\"datastore\":\"from\",\"origin\":\"format1_from.items\",\"range\":{\"key\":[\"id\"],\"order\":\"number\",\"from\":[\"31\"],\"to\":[],\"nulls\":false},\"extent\":[],\"loads\":null}',0);
INSERT INTO `penstock_slices` VALUES ('1039ae0aaf953fd8a7517f06890c70b4',0,'{\"number\":0,\"table\":0,\"datastore\":\"from\",\"origin\":\"format1_from.items\",\"range\":{\"key\":[\"id\"],\"order\":\"number\",\"from\":[],\"to\":[\"11\"],\"nulls\":false},\"extent\":[],\"loads\":null}',1);
INSERT INTO `penstock_slices` VALUES ('1039ae0aaf953fd8a7517f06890c70b4',1,'{\"number\":1,\"table\":0,\"datastore\":\"from\",\"origin\":\"format1_from.items\",\"range\":{\"key\":[\"id\"],\"order\":\"number\",\"from\":[\"11\"],\"to\":[\"21\"],\"nulls\":false},\"extent\":[],\"loads\":null}',1);
INSERT INTO `penstock_slices` VALUES ('1039ae0aaf953fd8a7517f06890c70b4',2,'{\"number\":2,\"table\":0,\"datastore\":\"from\",\"origin\":\"format1_from.items\",\"range\":{\"key\":[\"id\"],\"order\":\"number\",\"from\":[\"21\"],\"to\":[\"31\"],\"nulls\":false},\"extent\":[],\"loads\":null}',0);
INSERT INTO `penstock_slices` VALUES ('1039ae0aaf953fd8a7517f06890c70b4',3,'{\"number\":3,\"table\":0,\"datastore\":\"from\",\"origin\":\"format1_from.items\",\"range\":{\"key\":[\"id\"],\"order\":\"number\",\"from\":[\"31\"],\"to\":[],\"nulls\":false},\"extent\":[],\"loads\":null}',0);
INSERT INTO `penstock_slices` VALUES ('254562acb30936669919e22b2bd58db5',0,'{\"number\":0,\"table\":0,\"datastore\":\"from\",\"origin\":\"format1_from.items\",\"range\":{\"key\":[\"id\"],\"order\":\"number\",\"from\":[],\"to\":[\"11\"],\"nulls\":false},\"extent\":[],\"loads\":null}',1);
INSERT INTO `penstock_slices` VALUES ('254562acb30936669919e22b2bd58db5',1,'{\"number\":1,\"table\":0,\"datastore\":\"from\",\"origin\":\"format1_from.items\",\"range\":{\"key\":[\"id\"],\"order\":\"number\",\"from\":[\"11\"],\"to\":[\"21\"],\"nulls\":false},\"extent\":[],\"loads\":null}',1);
INSERT INTO `penstock_slices` VALUES ('254562acb30936669919e22b2bd58db5',2,'{\"number\":2,\"table\":0,\"datastore\":\"from\",\"origin\":\"format1_from.items\",\"range\":{\"key\":[\"id\"],\"order\":\"number\",\"from\":[\"21\"],\"to\":[\"31\"],\"nulls\":false},\"extent\":[],\"loads\":null}',0);
INSERT INTO `penstock_slices` VALUES ('254562acb30936669919e22b2bd58db5',3,'{\"number\":3,\"table\":0,\"datastore\":\"from\",\"origin\":\"format1_from.items\",\"range\":{\"key\":[\"id\"],\"order\":\"number\",\"from\":[\"31\"],\"to\":[],\"nulls\":false},\"extent\":[],\"loads\":null}',0);
INSERT INTO `penstock_slices` VALUES ('3c38e002f2e83bd39bf9a8c3fea4cc9c',0,'{\"number\":0,\"table\":0,\"datastore\":\"from\",\"origin\":\"format1_from.items\",\"range\":{\"key\":[\"id\"],\"order\":\"number\",\"from\":[],\"to\":[\"11\"],\"nulls\":false},\"extent\":[],\"loads\":null}',1);
INSERT INTO `penstock_slices` VALUES ('3c38e002f2e83bd39bf9a8c3fea4cc9c',1,'{\"number\":1,\"table\":0,\"datastore\":\"from\",\"origin\":\"format1_from.items\",\"range\":{\"key\":[\"id\"],\"order\":\"number\",\"from\":[\"11\"],\"to\":[\"21\"],\"nulls\":false},\"extent\":[],\"loads\":null}',1);
INSERT INTO `penstock_slices` VALUES ('3c38e002f2e83bd39bf9a8c3fea4cc9c',2,'{\"number\":2,\"table\":0,\"datastore\":\"from\",\"origin\":\"format1_from.items\",\"range\":{\"key\":[\"id\"],\"order\":\"number\",\"from\":[\"21\"],\"to\":[\"31\"],\"nulls\":false},\"extent\":[],\"loads\":null}',0);
INSERT INTO `penstock_slices` VALUES ('3c38e002f2e83bd39bf9a8c3fea4cc9c',3,'{\"number\":3,\"table\":0,\"datastore\":\"from\",\"origin\":\"format1_from.items\",\"range\":{\"key\":[\"id\"],\"order\":\"number\",\"from\":[\"31\"],\"to\":[],\"nulls\":false},\"extent\":[],\"loads\":null}',0);
INSERT INTO `penstock_slices` VALUES ('5164e130108e3035b8bbb2c12d06f60e',0,'{\"number\":0,\"table\":0,\"datastore\":\"files\",\"origin\":\"mixed/good.csv\",\"range\":{\"key\":[],\"order\":\"\",\"from\":[],\"to\":[],\"nulls\":false},\"extent\":[\"17\",\"17@2024-01-01T00:00:00Z\"],\"loads\":null}',1);
INSERT INTO `penstock_slices` VALUES ('5164e130108e3035b8bbb2c12d06f60e',1,'{\"number\":1,\"table\":0,\"datastore\":\"files\",\"origin\":\"mixed/ragged.csv\",\"range\":{\"key\":[],\"order\":\"\",\"from\":[],\"to\":[],\"nulls\":false},\"extent\":[\"11\",\"11@2024-01-01T00:00:00Z\"],\"loads\":null}',0);
INSERT INTO `penstock_slices` VALUES ('b7981492a8c133068122c605a97ef59c',0,'{\"number\":0,\"table\":0,\"datastore\":\"from\",\"origin\":\"format1_from.items\",\"range\":{\"key\":[\"id\"],\"order\":\"number\",\"from\":[],\"to\":[\"11\"],\"nulls\":false},\"extent\":[],\"loads\":null}',1);
INSERT INTO `penstock_slices` VALUES ('b7981492a8c133068122c605a97ef59c',1,'{\"number\":1,\"table\":0,\"datastore\":\"from\",\"origin\":\"format1_from.items\",\"range\":{\"key\":[\"id\"],\"order\":\"number\",\"from\":[\"11\"],\"to\":[\"21\"],\"nulls\":false},\"extent\":[],\"loads\":null}',1);
INSERT INTO `penstock_slices` VALUES ('b7981492a8c133068122c605a97ef59c',2,'{\"number\":2,\"table\":0,\"datastore\":\"from\",\"origin\":\"format1_from.items\",\"range\":{\"key\":[\"id\"],\"order\":\"number\",\"from\":[\"21\"],\"to\":[\"31\"],\"nulls\":false},\"extent\":[],\"loads\":null}',0);
INSERT INTO `penstock_slices` VALUES ('b7981492a8c133068122c605a97ef59c',3,'{\"number\":3,\"table\":0,\"datastore\":\"from\",\"origin\":\"format1_from.items\",\"range\":{\"key\":[\"id\"],\"order\":\"number\",\"from\":[\"31\"],\"to\":[],\"nulls\":false},\"extent\":[],\"loads\":null}',0);
INSERT INTO `penstock_slices` VALUES ('cdd7aba43af234ecb14b7968afaa6f4c',0,'{\"number\":0,\"table\":0,\"datastore\":\"from\",\"origin\":\"format1_from.pair_1\",\"range\":{\"key\":[],\"order\":\"\",\"from\":[],\"to\":[],\"nulls\":false},\"extent\":[],\"loads\":null}',1);
INSERT INTO `penstock_slices` VALUES ('cdd7aba43af234ecb14b7968afaa6f4c',1,'{\"number\":1,\"table\":1,\"datastore\":\"from\",\"origin\":\"format1_from.pair_2\",\"range\":{\"key\":[],\"order\":\"\",\"from\":[],\"to\":[],\"nulls\":false},\"extent\":[],\"loads\":null}',1);
INSERT INTO `penstock_slices` VALUES ('e0949512dd853c429c2b430cc678eb64',0,'{\"number\":0,\"table\":0,\"datastore\":\"from\",\"origin\":\"format1_from.items\",\"range\":{\"key\":[\"id\"],\"order\":\"number\",\"from\":[],\"to\":[\"11\"],\"nulls\":false},\"extent\":[],\"loads\":null}',1);
INSERT INTO `penstock_slices` VALUES ('e0949512dd853c429c2b430cc678eb64',1,'{\"number\":1,\"table\":0,\"datastore\":\"from\",\"origin\":\"format1_from.items\",\"range\":{\"key\":[\"id\"],\"order\":\"number\",\"from\":[\"11\"],\"to\":[\"21\"],\"nulls\":false},\"extent\":[],\"loads\":null}',1);
INSERT INTO `penstock_slices` VALUES ('e0949512dd853c429c2b430cc678eb64',2,'{\"number\":2,\"table\":0,\"datastore\":\"from\",\"origin\":\"format1_from.items\",\"range\":{\"key\":[\"id\"],\"order\":\"number\",\"from\":[\"21\"],\"to\":[\"31\"],\"nulls\":false},\"extent\":[],\"loads\":null}',1);
INSERT INTO `penstock_slices` VALUES ('e0949512dd853c429c2b430cc678eb64',3,'{\"number\":3,\"table\":0,\"datastore\":\"from\",\"origin\":\"format1_from.items\",\"range\":{\"key\":[\"id\"],\"order\":\"number\",\"from\":[\"31\"],\"to\":[],\"nulls\":false},\"extent\":[],\"loads\":null}',0);
CREATE TABLE `penstock_state` (
  `state_id` char(32) NOT NULL,
  `item_id` char(32) NOT NULL,
  `subject` text NOT NULL,
  `column_name` text NOT NULL,
  `mark` text NOT NULL,
  `run_id` char(32) NOT NULL,
  PRIMARY KEY (`state_id`,`item_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO `penstock_state` VALUES ('1e559b4c406e35bf835966a9c9f5abd7','622e74e228263cb19c5b9f6badf58dce','format1_from.items','id','40','44f71c2588253d17b2263f1f55069498');
INSERT INTO `penstock_state` VALUES ('809c94def0a33a2a95ade50676c14af2','9726227c623537fca94757e065ee6b3d','in/a.csv','','73fc83b58b0236c4a9801ac567e5ee88','da166f382c8b3443a11b51c5793cb67a');
INSERT INTO `penstock_state` VALUES ('905943e2b4b837d8a8fa19d0efba9607','62d28c952a833262bc58764746e48ea8','format1_from.items','seen','2024-01-02 00:00:00','cc1b1b554da2338fb1c926fab21e91e4');
CREATE TABLE `penstock_tables` (
  `run_id` char(32) NOT NULL,
  `table_number` int(11) NOT NULL,
  `table_name` text NOT NULL,
  `slices_total` int(11) NOT NULL,
  `slices_done` int(11) DEFAULT 0,
  `rows_written` bigint(20) DEFAULT 0,
  `rows_dirty` bigint(20) DEFAULT 0,
  `rows_skipped` bigint(20) DEFAULT 0,
  PRIMARY KEY (`run_id`,`table_number`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO `penstock_tables` VALUES ('cdd7aba43af234ecb14b7968afaa6f4c',0,'pair_1',1,1,1,0,0);
INSERT INTO `penstock_tables` VALUES ('cdd7aba43af234ecb14b7968afaa6f4c',1,'pair_2',1,1,1,0,0);
CREATE TABLE `rejected` (
  `id` int(11) DEFAULT NULL,
  `v` varchar(20) DEFAULT NULL,
  `seen` timestamp NULL DEFAULT NULL,
  CONSTRAINT `rejected_v` CHECK (`v` <> 'v35')
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
INSERT INTO `rejected` VALUES (1,'v1','2024-01-01 00:00:00');
INSERT INTO `rejected` VALUES (2,'v2','2024-01-01 00:00:00');
INSERT INTO `rejected` VALUES (3,'v3','2024-01-01 00:00:00');
INSERT INTO `rejected` VALUES (4,'v4','2024-01-01 00:00:00');
INSERT INTO `rejected` VALUES (5,'v5','2024-01-01 00:00:00');
INSERT INTO `rejected` VALUES (6,'v6','2024-01-01 00:00:00');
INSERT INTO `rejected` VALUES (7,'v7','2024-01-01 00:00:00');
INSERT INTO `rejected` VALUES (8,'v8','2024-01-01 00:00:00');
INSERT INTO `rejected` VALUES (9,'v9','2024-01-01 00:00:00');
INSERT INTO `rejected` VALUES (13,'v13','2024-01-01 00:00:00');
INSERT INTO `rejected` VALUES (14,'v14','2024-01-01 00:00:00');
INSERT INTO `rejected` VALUES (15,'v15','2024-01-01 00:00:00');
INSERT INTO `rejected` VALUES (16,'v16','2024-01-01 00:00:00');
INSERT INTO `rejected` VALUES (10,'v10','2024-01-01 00:00:00');
INSERT INTO `rejected` VALUES (11,'v11','2024-01-01 00:00:00');
INSERT INTO `rejected` VALUES (12,'v12','2024-01-01 00:00:00');
INSERT INTO `rejected` VALUES (17,'v17','2024-01-01 00:00:00');
INSERT INTO `rejected` VALUES (18,'v18','2024-01-01 00:00:00');
INSERT INTO `rejected` VALUES (19,'v19','2024-01-01 00:00:00');
INSERT INTO `rejected` VALUES (20,'v20','2024-01-01 00:00:00');
INSERT INTO `rejected` VALUES (21,'v21','2024-01-01 00:00:00');
INSERT INTO `rejected` VALUES (22,'v22','2024-01-01 00:00:00');
INSERT INTO `rejected` VALUES (23,'v23','2024-01-01 00:00:00');
INSERT INTO `rejected` VALUES (24,'v24','2024-01-01 00:00:00');
INSERT INTO `rejected` VALUES (25,'v25','2024-01-01 00:00:00');
INSERT INTO `rejected` VALUES (26,'v26','2024-01-01 00:00:00');
INSERT INTO `rejected` VALUES (27,'v27','2024-01-01 00:00:00');
INSERT INTO `rejected` VALUES (28,'v28','2024-01-01 00:00:00');
INSERT INTO `rejected` VALUES (29,'v29','2024-01-01 00:00:00');
INSERT INTO `rejected` VALUES (30,'v30','2024-01-01 00:00:00');
INSERT INTO `rejected` VALUES (31,'v31','2024-01-01 00:00:00');
INSERT INTO `rejected` VALUES (32,'v32','2024-01-01 00:00:00');
INSERT INTO `rejected` VALUES (33,'v33','2024-01-01 00:00:00');
INSERT INTO `rejected` VALUES (38,'v38','2024-01-01 00:00:00');
INSERT INTO `rejected` VALUES (39,'v39','2024-01-01 00:00:00');
INSERT INTO `rejected` VALUES (40,'v40','2024-01-02 00:00:00');
INSERT INTO `rejected` VALUES (34,'v34','2024-01-01 00:00:00');
INSERT INTO `rejected` VALUES (36,'v36','2024-01-01 00:00:00');
INSERT INTO `rejected` VALUES (37,'v37','2024-01-01 00:00:00');
CREATE TABLE `rolled_back` (
  `id` int(11) DEFAULT NULL,
  `v` varchar(20) DEFAULT NULL,
  `seen` timestamp NULL DEFAULT NULL,
  CONSTRAINT `rolled_back_v` CHECK (`v` <> 'v35')
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
INSERT INTO `rolled_back` VALUES (1,'v1','2024-01-01 00:00:00');
INSERT INTO `rolled_back` VALUES (2,'v2','2024-01-01 00:00:00');
INSERT INTO `rolled_back` VALUES (3,'v3','2024-01-01 00:00:00');
INSERT INTO `rolled_back` VALUES (4,'v4','2024-01-01 00:00:00');
INSERT INTO `rolled_back` VALUES (5,'v5','2024-01-01 00:00:00');
INSERT INTO `rolled_back` VALUES (6,'v6','2024-01-01 00:00:00');
INSERT INTO `rolled_back` VALUES (7,'v7','2024-01-01 00:00:00');
INSERT INTO `rolled_back` VALUES (8,'v8','2024-01-01 00:00:00');
INSERT INTO `rolled_back` VALUES (9,'v9','2024-01-01 00:00:00');
INSERT INTO `rolled_back` VALUES (10,'v10','2024-01-01 00:00:00');
INSERT INTO `rolled_back` VALUES (11,'v11','2024-01-01 00:00:00');
INSERT INTO `rolled_back` VALUES (12,'v12','2024-01-01 00:00:00');
INSERT INTO `rolled_back` VALUES (13,'v13','2024-01-01 00:00:00');
INSERT INTO `rolled_back` VALUES (14,'v14','2024-01-01 00:00:00');
INSERT INTO `rolled_back` VALUES (15,'v15','2024-01-01 00:00:00');
INSERT INTO `rolled_back` VALUES (16,'v16','2024-01-01 00:00:00');
INSERT INTO `rolled_back` VALUES (17,'v17','2024-01-01 00:00:00');
INSERT INTO `rolled_back` VALUES (18,'v18','2024-01-01 00:00:00');
INSERT INTO `rolled_back` VALUES (19,'v19','2024-01-01 00:00:00');
INSERT INTO `rolled_back` VALUES (20,'v20','2024-01-01 00:00:00');
INSERT INTO `rolled_back` VALUES (21,'v21','2024-01-01 00:00:00');
INSERT INTO `rolled_back` VALUES (22,'v22','2024-01-01 00:00:00');
INSERT INTO `rolled_back` VALUES (23,'v23','2024-01-01 00:00:00');
INSERT INTO `rolled_back` VALUES (24,'v24','2024-01-01 00:00:00');
INSERT INTO `rolled_back` VALUES (25,'v25','2024-01-01 00:00:00');
INSERT INTO `rolled_back` VALUES (26,'v26','2024-01-01 00:00:00');
INSERT INTO `rolled_back` VALUES (27,'v27','2024-01-01 00:00:00');
INSERT INTO `rolled_back` VALUES (28,'v28','2024-01-01 00:00:00');
INSERT INTO `rolled_back` VALUES (29,'v29','2024-01-01 00:00:00');
INSERT INTO `rolled_back` VALUES (30,'v30','2024-01-01 00:00:00');
