-- A database of the first schema, dumped from a real run. Never edit it: it stands for the files
-- that users have, which every later Strop must read. The runs' owners are blanked.
--   strop tune matmul --size M=24,N=48,K=16 --threads 1 --trials 4 --constant B
--   strop tune softmax --size R=4,C=32 --threads 1 --trials 2
PRAGMA journal_mode = WAL;
PRAGMA application_id = 1400140400;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE baselines (
  trial      INTEGER NOT NULL REFERENCES trials,
  library    TEXT NOT NULL,
  version    TEXT NOT NULL,
  ratio      REAL,
  ratio_low  REAL NOT NULL,
  ratio_high REAL NOT NULL,
  rounds     INTEGER NOT NULL,
  message    TEXT NOT NULL,
  created_at REAL NOT NULL DEFAULT ((julianday('now') - 2440587.5) * 86400)
);
INSERT INTO "baselines" VALUES(1,'OpenBLAS','0.3.21 for Zen',2.97110874178927364397e+00,2.81152112143319898862e+00,5.00204816163846821552e+00,7,'',1.79823731167800569537e+09);
INSERT INTO "baselines" VALUES(6,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79823731350201511383e+09);
CREATE TABLE campaigns (
  id            INTEGER PRIMARY KEY,
  digest        TEXT NOT NULL,
  owner         TEXT NOT NULL,
  spent_seconds REAL NOT NULL,
  runs          TEXT NOT NULL,
  updated_at    REAL NOT NULL
);
CREATE TABLE devices (
  id     INTEGER PRIMARY KEY,
  name   TEXT NOT NULL,
  target TEXT NOT NULL,
  caches TEXT NOT NULL,
  limits TEXT NOT NULL,
  driver TEXT NOT NULL
);
INSERT INTO "devices" VALUES(1,'AMD EPYC','cpu:avx2','{"l1":32768,"l2":524288,"l3":33554432,"line":64}','{"threads=1 bytes/s footprint=1048576":53479675626.05192,"threads=1 bytes/s footprint=16384":159728245553.90533,"threads=1 bytes/s footprint=16777216":18695714093.090687,"threads=1 bytes/s footprint=262144":96283549882.92549,"threads=1 bytes/s footprint=4194304":54242534755.90042,"threads=1 bytes/s footprint=65536":96462914836.36531,"threads=1 bytes/s footprint=67108864":10053269899.736748,"threads=1 operations/s":96799350889.76942}','');
CREATE TABLE programs (
  id          INTEGER PRIMARY KEY,
  digest      TEXT NOT NULL,
  name        TEXT NOT NULL,
  text        TEXT NOT NULL,
  structure   TEXT NOT NULL,
  source      TEXT NOT NULL,
  source_name TEXT NOT NULL,
  used_at     REAL NOT NULL
);
INSERT INTO "programs" VALUES(1,'18674686b97aa75574fc86a8431cc356','matmul','{"expressions":[["load","float32",0,[0,[1,3]],[0,[1,5]]],["load","float32",1,[0,[1,5]],[0,[1,4]]],["mul","float32",0,1],["constant","float32","0"],["argument","float32",0],["argument","float32",1],["add","float32",4,5]],"format":1,"name":"matmul","parameters":[{"name":"A","read":0,"scalar":false},{"name":"B","read":1,"scalar":false},{"name":"C","scalar":false,"written":2}],"requirements":[],"sizes":[0,1,2],"stages":[{"axes":[[3,[0,[1,0]]],[4,[0,[1,2]]]],"identities":[3],"merge":[6],"reduced":[[5,[0,[1,1]]]],"results":[2],"step":[6],"values":[2]}],"tensors":[{"name":"A","shape":[[0,[1,0]],[0,[1,1]]],"type":"float32"},{"name":"B","shape":[[0,[1,1]],[0,[1,2]]],"type":"float32"},{"name":"C","shape":[[0,[1,0]],[0,[1,2]]],"type":"float32"}],"variables":["M","K","N","m","n","k"]}','a703724f43d5fd84c109835bb9759c9c','# The matrix product.
def matmul(float32(M,K) A, float32(K,N) B) -> (C) {
  C(m,n) +=! float32(a * b) where a = float32(A(m,k)), b = float32(B(k,n))
}
','matmul',1.79823730658698534962e+09);
INSERT INTO "programs" VALUES(2,'924f7644dbcf6bf0677adcfbb30ece97','softmax','{"expressions":[["load","float32",0,[0,[1,2]],[0,[1,3]]],["constant","float32","-inf"],["argument","float32",0],["argument","float32",1],["max","float32",2,3],["load","float32",0,[0,[1,4]],[0,[1,5]]],["load","float32",1,[0,[1,4]]],["sub","float32",5,6],["call","float32","exp",7],["load","float32",2,[0,[1,6]],[0,[1,7]]],["constant","float32","0"],["add","float32",2,3],["load","float32",2,[0,[1,8]],[0,[1,9]]],["load","float32",3,[0,[1,8]]],["div","float32",12,13]],"format":1,"name":"softmax","parameters":[{"name":"X","read":0,"scalar":false},{"name":"Y","scalar":false,"written":4}],"requirements":[],"sizes":[0,1],"stages":[{"axes":[[2,[0,[1,0]]]],"identities":[1],"merge":[4],"reduced":[[3,[0,[1,1]]]],"results":[1],"step":[4],"values":[0]},{"axes":[[4,[0,[1,0]]],[5,[0,[1,1]]]],"results":[2],"values":[8]},{"axes":[[6,[0,[1,0]]]],"identities":[10],"merge":[11],"reduced":[[7,[0,[1,1]]]],"results":[3],"step":[11],"values":[9]},{"axes":[[8,[0,[1,0]]],[9,[0,[1,1]]]],"results":[4],"values":[14]}],"tensors":[{"name":"X","shape":[[0,[1,0]],[0,[1,1]]],"type":"float32"},{"name":"peak","shape":[[0,[1,0]]],"type":"float32"},{"name":"E","shape":[[0,[1,0]],[0,[1,1]]],"type":"float32"},{"name":"sum","shape":[[0,[1,0]]],"type":"float32"},{"name":"Y","shape":[[0,[1,0]],[0,[1,1]]],"type":"float32"}],"variables":["R","C","r","c","r","c","r","c","r","c"]}','1b938b30b1c0fea3b67f105d89a689bd','# Turns each row into probabilities.
# Subtracting the row''s maximum keeps `exp` from overflowing.
def softmax(float32(R,C) X) -> (Y) {
  peak(r) max=! float32(X(r,c))
  E(r,c) = exp(X(r,c) - peak(r))
  sum(r) +=! E(r,c)
  Y(r,c) = float32(E(r,c) / sum(r))
}
','softmax',1.79823731179701542855e+09);
CREATE TABLE runs (
  id             INTEGER PRIMARY KEY,
  uid            TEXT NOT NULL DEFAULT (lower(hex(randomblob(16)))),
  workload       INTEGER NOT NULL REFERENCES workloads,
  budget_seconds REAL,
  budget_trials  INTEGER,
  spent_seconds  REAL NOT NULL,
  spent_trials   INTEGER NOT NULL,
  seed           INTEGER NOT NULL,
  strategy       TEXT NOT NULL,
  state          TEXT NOT NULL,
  ending         TEXT NOT NULL,
  version        TEXT NOT NULL,
  owner          TEXT NOT NULL DEFAULT '',
  started_at     REAL NOT NULL DEFAULT ((julianday('now') - 2440587.5) * 86400),
  updated_at     REAL NOT NULL DEFAULT ((julianday('now') - 2440587.5) * 86400)
);
INSERT INTO "runs" VALUES(1,'09b4a308e47e1c50d8b73fd774d1cb56',1,NULL,4,5.092345071,4,0,'evolutionary','finished','trials','0.1.0','',1.79823730658698534962e+09,1.79823731167800569537e+09);
INSERT INTO "runs" VALUES(2,'c36a877af70728a8dcc5378bc15f138b',2,NULL,2,1.705557426,2,0,'evolutionary','finished','trials','0.1.0','',1.79823731180401587487e+09,1.79823731350201511383e+09);
CREATE TABLE trials (
  id              INTEGER PRIMARY KEY,
  uid             TEXT NOT NULL DEFAULT (lower(hex(randomblob(16)))),
  run             INTEGER NOT NULL REFERENCES runs,
  workload        INTEGER NOT NULL REFERENCES workloads,
  number          INTEGER NOT NULL,
  status          TEXT NOT NULL,
  incumbent       INTEGER NOT NULL,
  challenger      INTEGER NOT NULL DEFAULT 0,
  crowned_at      REAL NOT NULL DEFAULT 0,
  seconds         REAL,
  predicted       REAL,
  ratio           REAL,
  against         INTEGER REFERENCES trials,
  share_of_peak   REAL,
  speedup         REAL,
  error           REAL,
  compile_seconds REAL NOT NULL,
  created_at      REAL NOT NULL DEFAULT ((julianday('now') - 2440587.5) * 86400),
  compiler        TEXT NOT NULL DEFAULT '',
  code_digest     TEXT NOT NULL,
  message         TEXT NOT NULL,
  schedule        TEXT NOT NULL,
  schedule_digest TEXT NOT NULL,
  choices         TEXT NOT NULL,
  samples         TEXT NOT NULL
);
INSERT INTO "trials" VALUES(1,'eeabea34f5e777644e5d5d5a8d933f13',1,1,1,'ok',1,0,1.79823731162501859659e+09,5.52315729047072350842e-07,NULL,NULL,NULL,8.32497361551340353535e-01,1.0,2.42867100014572706578e-01,0.023680514,1.79823730729601383212e+09,'Strop 0.1.0+2fdc2d38, LLVM 19.1.7','791b4afa70135479b49de1cd83a2b4f6','','schedule 1
C: reorder m n
C: split n by 48 into n.block n
C: reorder n.block m n
C: split k by 16 into k.panel k
C: split n by 24 into n.tile n
C: split m by 4 into m.tile m
C: reorder k.panel m.tile n.tile k m n
C: unroll m
C: vectorize n
C: unroll k by 4
C: layout B
','c8c6bd0935d4572fb851e40c4536b926','{"C.column_block":48,"C.panel_stays":0,"C.tile_rows":4,"C.tile_vectors":3,"C.unroll":4}','[4.934349315068493e-07,5.104785397138628e-07,5.174277692700357e-07,5.053812726332126e-07,5.926321374431532e-07,1.8197748815165878e-06,6.140236363636364e-07,5.446433394720687e-07,5.653228089275993e-07,5.507671000565291e-07,5.668557268722466e-07,5.882135977337111e-07,6.262416225749558e-07,5.638872886662493e-07,5.742615558060879e-07,5.523157290470724e-07,5.750209828823854e-07,5.472097701149426e-07,5.48402625820569e-07,5.494183114035087e-07,5.26e-07,5.465294426919033e-07,5.542743169398907e-07,5.5141108033241e-07,5.710711135611907e-07]');
INSERT INTO "trials" VALUES(2,'21d11ee88e0225fe0a5bbf9e4361ce7a',1,1,2,'ok',0,0,0.0,6.1833873693942e-07,5.47106694145319889192e-07,1.11953852555721922179e+00,1,NULL,NULL,1.56312229683991721351e-01,7.55230460000000103359e-02,1.79823730874798750874e+09,'Strop 0.1.0+2fdc2d38, LLVM 19.1.7','98e4c99b5df8e4e79a665acbfef31ab6','','schedule 1
C: reorder m n
C: split n by 48 into n.block n
C: reorder n.block m n
C: split k by 16 into k.panel k
C: split n by 24 into n.tile n
C: split m by 24 into m.group m
C: split m by 4 into m.tile m
C: reorder k.panel m.group n.tile m.tile k m n
C: unroll m
C: vectorize n
C: unroll k by 4
C: layout B
','60e75286f60836cb25e8fd9ec449beaa','{"C.column_block":48,"C.panel_stays":1,"C.tile_rows":4,"C.tile_vectors":3,"C.unroll":4}','[5.782128820960699e-07,5.646075144508671e-07,5.799762979683973e-07]');
INSERT INTO "trials" VALUES(3,'124604501b0b587d6ea167656c0d2084',1,1,3,'ok',0,0,0.0,9.64854109302085132405e-07,5.47106694145319889192e-07,1.7469249173236081063e+00,1,NULL,NULL,1.56312229683991721351e-01,6.0875540000000005758e-02,1.79823731078599691386e+09,'Strop 0.1.0+2fdc2d38, LLVM 19.1.7','aa861b38b7dd4ac1118a32491e5f4a07','','schedule 1
C: reorder m n
C: split n by 24 into n.block n
C: reorder n.block m n
C: split k by 16 into k.panel k
C: split n by 24 into n.tile n
C: split m by 4 into m.tile m
C: reorder k.panel m.tile n.tile k m n
C: unroll m
C: vectorize n
C: unroll k by 4
C: layout B
','1672207031f8fbf4f82560b7f2189cb8','{"C.column_block":24,"C.panel_stays":0,"C.tile_rows":4,"C.tile_vectors":3,"C.unroll":4}','[5.3696632996633e-07,5.367659688674182e-07,1.6632312231759655e-06,6.178521594684386e-07,1.8765206917850525e-06,5.438142589118199e-07,1.7506400217509515e-06,4.266638111888112e-06]');
INSERT INTO "trials" VALUES(4,'2ccf0433758c16a00ae2a4a61a0813e5',1,1,4,'ok',0,0,0.0,5.52315729047072350842e-07,6.07894436221149791089e-07,9.90246855545494408801e-01,1,NULL,NULL,1.56312229683991721351e-01,0.0313738,1.79823731139898896217e+09,'Strop 0.1.0+2fdc2d38, LLVM 19.1.7','e3d3dae54cc3efee04c50eca27c812d1','','schedule 1
C: reorder m n
C: split n by 48 into n.block n
C: reorder n.block m n
C: split k by 16 into k.panel k
C: split n by 16 into n.tile n
C: split m by 6 into m.tile m
C: reorder k.panel m.tile n.tile k m n
C: unroll m
C: vectorize n
C: unroll k by 4
C: layout B
','ae72566fdcd739998dd8f1c081cfa3c9','{"C.column_block":48,"C.panel_stays":0,"C.tile_rows":6,"C.tile_vectors":2,"C.unroll":4}','[5.731812585499315e-07,5.230378223495702e-07,5.823525104602509e-07,5.657345750873108e-07,5.714445701357466e-07,6.119759999999999e-07,6.209749235474006e-07,5.992060831781503e-07,6.293463151587776e-07,6.291346758967905e-07,5.934773584905661e-07,5.552314540059347e-07]');
INSERT INTO "trials" VALUES(5,'95e55d2bb12d607a67a15180d0291819',2,2,1,'ok',1,0,0.0,1.11567242510387047834e-07,NULL,NULL,NULL,NULL,NULL,6.2982767417418553113e-02,6.09190710000000051893e-02,1.79823731287900495526e+09,'Strop 0.1.0+2fdc2d38, LLVM 19.1.7','4f204ac73b3c6573d1ed047d2644f183','','schedule 1
Y: split r by 4 into r.tile r
peak: compute_at Y r.tile
peak: split c by 16 into c.step c
peak: reorder c.step r
peak: unroll r
peak: vectorize c
E: compute_at Y r.tile
E: split c by 32 into c.step c
E: unroll r
E: vectorize c
sum: compute_at Y r.tile
sum: split c by 16 into c.step c
sum: reorder c.step r
sum: unroll r
sum: vectorize c
Y: split c by 32 into c.step c
Y: unroll r
Y: vectorize c
','087ec69181782a34c7abb2b3e39b0a84','{"E.inline":0,"E.interleave":0,"E.vectors":4,"Y.interleave":0,"Y.rows":4,"Y.vectors":4,"peak.vectors":2,"sum.vectors":2}','[1.1156724251038705e-07,1.4279116465863454e-07,1.1559094802969732e-07,2.520920018492834e-07,1.1473758507688429e-07,1.0947108765488756e-07,1.1323590585659551e-07,2.2581408514492753e-07,1.1181259878076315e-07,1.1296220930232559e-07,1.116631650288038e-07,8.12062304600268e-08,7.501356069833537e-08,1.8333305828519993e-07,1.0746636113657194e-07,1.0718461207822909e-07,3.022323687031082e-07,1.0538319734058628e-07,1.0572824025289778e-07,1.7058621418754625e-07,1.0884120757291489e-07,1.0744677840661732e-07,1.0808273342645322e-07,1.0700486328758242e-07,1.0639364433982452e-07]');
INSERT INTO "trials" VALUES(6,'2f2cfc7b356cf84233e296692223eb99',2,2,2,'ok',1,0,1.79823731350100946427e+09,1.11567242510387047834e-07,1.11291018303059904511e-07,9.85786067630413542772e-01,5,7.35965109065462169679e-02,1.04219649239508282967e+00,6.2982767417418553113e-02,0.049818325,1.7982373133980126381e+09,'Strop 0.1.0+2fdc2d38, LLVM 19.1.7','862c69730ac1f549b0926cacbac7b809','','schedule 1
Y: split r by 4 into r.tile r
peak: compute_at Y r.tile
peak: split c by 8 into c.step c
peak: reorder c.step r
peak: unroll r
peak: vectorize c
E: compute_at Y r.tile
E: split c by 32 into c.step c
E: unroll r
E: vectorize c
sum: compute_at Y r.tile
sum: split c by 16 into c.step c
sum: reorder c.step r
sum: unroll r
sum: vectorize c
Y: split c by 32 into c.step c
Y: unroll r
Y: vectorize c
','dbf734535dd32c5b5565d39d52985db3','{"E.inline":0,"E.interleave":0,"E.vectors":4,"Y.interleave":0,"Y.rows":4,"Y.vectors":4,"peak.vectors":1,"sum.vectors":2}','[1.0616806633358138e-07,1.1038535031847134e-07,9.67742825607064e-08,1.0420737371782465e-07,1.0833072835261019e-07,9.725847687141155e-08,1.099327951760358e-07,1.0308332417280422e-07,1.0153046077723945e-07,1.2110934010152285e-07,1.2257798498425768e-07,1.2025125628140704e-07]');
CREATE TABLE workloads (
  id        INTEGER PRIMARY KEY,
  program   INTEGER NOT NULL REFERENCES programs,
  device    INTEGER NOT NULL REFERENCES devices,
  sizes     TEXT NOT NULL,
  target    TEXT NOT NULL,
  threads   INTEGER NOT NULL,
  cache     TEXT NOT NULL,
  constants TEXT NOT NULL
);
INSERT INTO "workloads" VALUES(1,1,1,'{"K":16,"M":24,"N":48}','cpu:avx2',1,'warm','["B"]');
INSERT INTO "workloads" VALUES(2,2,1,'{"C":32,"R":4}','cpu:avx2',1,'warm','[]');
CREATE UNIQUE INDEX device_identity ON devices (name, target);
CREATE UNIQUE INDEX program_identity ON programs (digest);
CREATE UNIQUE INDEX workload_identity
  ON workloads (program, sizes, target, threads, cache, constants, device);
CREATE UNIQUE INDEX run_identity ON runs (uid);
CREATE INDEX runs_by_workload ON runs (workload);
CREATE UNIQUE INDEX trial_identity ON trials (uid);
CREATE INDEX challengers_by_workload ON trials (workload) WHERE challenger;
CREATE INDEX trials_by_workload ON trials (workload, id, number, run, status);
CREATE INDEX trials_by_time ON trials (workload, seconds, id, run, status);
CREATE INDEX incumbents_by_workload ON trials (workload, id, number, run, seconds) WHERE incumbent;
CREATE INDEX failures_by_workload ON trials (workload, status, message) WHERE status <> 'ok';
CREATE UNIQUE INDEX baseline_identity ON baselines (trial, library);
COMMIT;
