-- Dumped from real runs by store.py, less their owners and folders.
PRAGMA journal_mode = wal;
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
INSERT INTO "baselines" VALUES(15,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868374092599296563e+09);
INSERT INTO "baselines" VALUES(17,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868374160601353643e+09);
INSERT INTO "baselines" VALUES(4,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.7986837417350008488e+09);
INSERT INTO "baselines" VALUES(3,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868374188100695609e+09);
INSERT INTO "baselines" VALUES(8,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868374202898454665e+09);
INSERT INTO "baselines" VALUES(5,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868374214598226545e+09);
INSERT INTO "baselines" VALUES(12,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868374229098272327e+09);
INSERT INTO "baselines" VALUES(14,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868374244101190571e+09);
INSERT INTO "baselines" VALUES(20,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.7986837431520118713e+09);
INSERT INTO "baselines" VALUES(21,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868374357099986083e+09);
INSERT INTO "baselines" VALUES(22,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868374399199938773e+09);
INSERT INTO "baselines" VALUES(23,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868374525198030473e+09);
INSERT INTO "baselines" VALUES(24,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868379859101915358e+09);
INSERT INTO "baselines" VALUES(77,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868381359001255036e+09);
INSERT INTO "baselines" VALUES(25,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868381372000575068e+09);
INSERT INTO "baselines" VALUES(26,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868381401298332213e+09);
INSERT INTO "baselines" VALUES(27,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868381432201409342e+09);
INSERT INTO "baselines" VALUES(28,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868381472100615503e+09);
INSERT INTO "baselines" VALUES(30,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868381508901858329e+09);
INSERT INTO "baselines" VALUES(29,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868381542500543595e+09);
INSERT INTO "baselines" VALUES(32,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868381574900293353e+09);
INSERT INTO "baselines" VALUES(31,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868381608901309973e+09);
INSERT INTO "baselines" VALUES(33,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868381640999317168e+09);
INSERT INTO "baselines" VALUES(34,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868381687199020389e+09);
INSERT INTO "baselines" VALUES(36,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868381726901078229e+09);
INSERT INTO "baselines" VALUES(35,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.7986838176680028439e+09);
INSERT INTO "baselines" VALUES(38,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868381789801573752e+09);
INSERT INTO "baselines" VALUES(37,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868381822000145912e+09);
INSERT INTO "baselines" VALUES(40,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868381850601887698e+09);
INSERT INTO "baselines" VALUES(39,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868381867399215702e+09);
INSERT INTO "baselines" VALUES(42,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868381888300323491e+09);
INSERT INTO "baselines" VALUES(41,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868381929201340673e+09);
INSERT INTO "baselines" VALUES(43,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.7986838197519989013e+09);
INSERT INTO "baselines" VALUES(44,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868382007599616045e+09);
INSERT INTO "baselines" VALUES(45,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.7986838202259852886e+09);
INSERT INTO "baselines" VALUES(46,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868382034398913388e+09);
INSERT INTO "baselines" VALUES(48,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868382046199297907e+09);
INSERT INTO "baselines" VALUES(47,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868382058402013776e+09);
INSERT INTO "baselines" VALUES(50,'OpenBLAS','0.3.21 for SkylakeX',3.72611329322639406314e+00,3.43378677691246458891e+00,3.94675068897976544235e+00,7,'',1.79868382071900224689e+09);
INSERT INTO "baselines" VALUES(49,'OpenBLAS','0.3.21 for SkylakeX',4.6117608447727667098e+00,4.39859430929859129832e+00,4.64353884443179598662e+00,7,'',1.79868382086199069024e+09);
INSERT INTO "baselines" VALUES(52,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868382098498344424e+09);
INSERT INTO "baselines" VALUES(51,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868382110600471494e+09);
INSERT INTO "baselines" VALUES(54,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.7986838212660119533e+09);
INSERT INTO "baselines" VALUES(53,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868382141499519345e+09);
INSERT INTO "baselines" VALUES(56,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868382172700309751e+09);
INSERT INTO "baselines" VALUES(55,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868382196200489995e+09);
INSERT INTO "baselines" VALUES(58,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868382238099288944e+09);
INSERT INTO "baselines" VALUES(57,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868382264701414112e+09);
INSERT INTO "baselines" VALUES(60,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868382276799535749e+09);
INSERT INTO "baselines" VALUES(59,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1798683822.969);
INSERT INTO "baselines" VALUES(62,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868382317700529092e+09);
INSERT INTO "baselines" VALUES(61,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868382333198332783e+09);
INSERT INTO "baselines" VALUES(63,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868382346000528328e+09);
INSERT INTO "baselines" VALUES(64,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868382359301590914e+09);
INSERT INTO "baselines" VALUES(65,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868382371798014645e+09);
INSERT INTO "baselines" VALUES(66,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868382384499597551e+09);
INSERT INTO "baselines" VALUES(68,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868382409299325946e+09);
INSERT INTO "baselines" VALUES(67,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868382430099844936e+09);
INSERT INTO "baselines" VALUES(69,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868382455800771718e+09);
INSERT INTO "baselines" VALUES(70,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868382482499480252e+09);
INSERT INTO "baselines" VALUES(71,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868382509399366377e+09);
INSERT INTO "baselines" VALUES(72,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868382545898866653e+09);
INSERT INTO "baselines" VALUES(74,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868382575699543952e+09);
INSERT INTO "baselines" VALUES(73,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868382605198478697e+09);
INSERT INTO "baselines" VALUES(76,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.7986838264090135097e+09);
INSERT INTO "baselines" VALUES(75,'','',NULL,0.0,0.0,0,'it is not a plain matmul',1.79868382665801644325e+09);
CREATE TABLE campaigns (
  id            INTEGER PRIMARY KEY,
  digest        TEXT NOT NULL,
  owner         TEXT NOT NULL,
  spent_seconds REAL NOT NULL,
  runs          TEXT NOT NULL,
  updated_at    REAL NOT NULL
);
INSERT INTO "campaigns" VALUES(1,'ad3d09aa4910795b87ab70d37651a01f','',1.459058033,'[67,68]',1.7986838282259821892e+09);
CREATE TABLE devices (
  id     INTEGER PRIMARY KEY,
  name   TEXT NOT NULL,
  target TEXT NOT NULL,
  caches TEXT NOT NULL,
  limits TEXT NOT NULL,
  driver TEXT NOT NULL
);
INSERT INTO "devices" VALUES(1,'Intel(R) Xeon(R) Processor @ 2.80GHz','cpu:sse2','{"l1":49152,"l2":1310720,"l3":50331648,"line":64}','{"threads=1 bytes/s footprint=100663296":12381821925.56242,"threads=1 bytes/s footprint=1572864":47979500945.6409,"threads=1 bytes/s footprint=24576":146285714285.7143,"threads=1 bytes/s footprint=25165824":13764286987.88301,"threads=1 bytes/s footprint=393216":91573358174.19655,"threads=1 bytes/s footprint=6291456":30443658393.779125,"threads=1 bytes/s footprint=98304":90938020351.52637,"threads=1 measured at":1798683740.0078025,"threads=1 operations/s":27922893909.818687,"threads=2 bytes/s footprint=12582912":59229312195.2138,"threads=2 bytes/s footprint=196608":152291247095.275,"threads=2 bytes/s footprint=201326592":15110914095.554863,"threads=2 bytes/s footprint=3145728":81432254724.30753,"threads=2 bytes/s footprint=49152":192748520845.75516,"threads=2 bytes/s footprint=50331648":19575935261.89978,"threads=2 bytes/s footprint=786432":173337447652.6339,"threads=2 measured at":1798683742.9225056,"threads=2 operations/s":55703891747.31975}','');
INSERT INTO "devices" VALUES(2,'Intel(R) Xeon(R) Processor @ 2.80GHz','cpu:avx2','{"l1":49152,"l2":1310720,"l3":50331648,"line":64}','{"threads=1 bytes/s footprint=100663296":11638003577.765413,"threads=1 bytes/s footprint=1572864":42954083676.21891,"threads=1 bytes/s footprint=24576":238601941747.5728,"threads=1 bytes/s footprint=25165824":14222503542.087116,"threads=1 bytes/s footprint=393216":109028433151.84512,"threads=1 bytes/s footprint=6291456":27620999394.146935,"threads=1 bytes/s footprint=98304":112733944954.12845,"threads=1 measured at":1798683743.4378574,"threads=1 operations/s":111639062769.71718}','');
INSERT INTO "devices" VALUES(3,'Intel(R) Xeon(R) Processor @ 2.80GHz','cpu:avx512','{"l1":49152,"l2":1310720,"l3":50331648,"line":64}','{"threads=1 bytes/s footprint=100663296":11193959863.194853,"threads=1 bytes/s footprint=1572864":40970669445.168015,"threads=1 bytes/s footprint=24576":238601941747.5728,"threads=1 bytes/s footprint=25165824":11705306635.038025,"threads=1 bytes/s footprint=393216":155304154249.3986,"threads=1 bytes/s footprint=6291456":27067593090.541443,"threads=1 bytes/s footprint=98304":130400789733.46495,"threads=1 measured at":1798683743.8604152,"threads=1 operations/s":184677119379.6003}','');
INSERT INTO "devices" VALUES(4,'pthread-skylake-avx512-Intel(R) Xeon(R) Processor @ 2.80GHz','opencl','{"l2":50331648}','{"block shared bytes":1310720.0,"block threads":4096.0,"block x":4096.0,"block y":4096.0,"block z":4096.0}','Portable Computing Language 3.1+debian');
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
INSERT INTO "programs" VALUES(1,'458e14661bd32020980e6068cd5407b5','gemm','{"expressions":[["load","float32",0],["load","float32",1,[0,[1,3]],[0,[1,5]]],["mul","float32",0,1],["load","float32",2,[0,[1,5]],[0,[1,4]]],["mul","float32",2,3],["constant","float32","0"],["argument","float32",0],["argument","float32",1],["add","float32",6,7]],"format":1,"name":"gemm","parameters":[{"name":"alpha","read":0,"scalar":true},{"name":"A","read":1,"scalar":false},{"name":"B","read":2,"scalar":false},{"name":"C","scalar":false,"written":3}],"requirements":[],"sizes":[0,1,2],"stages":[{"axes":[[3,[0,[1,0]]],[4,[0,[1,2]]]],"identities":[5],"merge":[8],"reduced":[[5,[0,[1,1]]]],"results":[3],"step":[8],"values":[4]}],"tensors":[{"name":"alpha","shape":[],"type":"float32"},{"name":"A","shape":[[0,[1,0]],[0,[1,1]]],"type":"float32"},{"name":"B","shape":[[0,[1,1]],[0,[1,2]]],"type":"float32"},{"name":"C","shape":[[0,[1,0]],[0,[1,2]]],"type":"float32"}],"variables":["M","K","N","m","n","k"]}','eebadc6b69d39a9c344adbad79842103','def gemm(float alpha, float(M,K) A, float(K,N) B) -> (C) { C(m,n) +=! alpha * A(m,k) * B(k,n) }

def tally(float(V) table, int32(N) ids, double gain) -> (double total, peak) {
  total += gain * table(ids(n))
  peak max=! table(ids(n))
}

def mixed(bool(N) a, int8(N) b, uint13(N) c, half(N) d, bfloat16(N) e, fixed24_10(N) f, int64 g)
    -> (Y) {
  Y(i) = a(i) ? float(b(i)) + float(c(i)) + float(d(i)) + float(e(i)) + float(f(i)) : float(g)
}

def window(float(N) X, float(K) W) -> (Y, Z) {
  padded(i) = i > 0 && !(i >= N) ? X(i - 1) : 0.0 where i in 0:N
  Y(i) +=! d * d where d = padded(2 * i + k) - W(k)
  Y(i) = sqrt(Y(i)) / X.0
  Z(i) min=! -X(i % 2 + k / 2) * W(k) where i in 0:2
}

def dense(float(M,K) A, float(K,N) B) -> (Y, total) {
  scaled(m,k) = A(m,k) / 2
  C(m,n) +=! scaled(m,k) * B(k,n)
  Y(m,n) = max(C(m,n), 0)
  total +=! A(m,k)
}
','kernels.tc',1.79868374406200504309e+09);
INSERT INTO "programs" VALUES(2,'cfbc9b9f864a4fccef0516d04303c30c','window','{"expressions":[["nonnegative","bool",[-1,[1,2]]],["nonnegative","bool",[0,[-1,0],[1,2]]],["not","bool",1],["and","bool",0,2],["load","float32",0,[-1,[1,2]]],["constant","float32","0"],["select","float32",3,4,5],["load","float32",2,[0,[2,3],[1,4]]],["load","float32",1,[0,[1,4]]],["sub","float32",7,8],["mul","float32",9,9],["argument","float32",0],["argument","float32",1],["add","float32",11,12],["load","float32",3,[0,[1,5]]],["call","float32","sqrt",14],["index","int64",[0,[1,0]]],["cast","float32",16],["div","float32",15,17],["load","float32",0,[0,[1,"quotient",[0,[1,7]],[2]],[1,"remainder",[0,[1,6]],[2]]]],["neg","float32",19],["load","float32",1,[0,[1,7]]],["mul","float32",20,21],["constant","float32","inf"],["min","float32",11,12]],"format":1,"name":"window","parameters":[{"name":"X","read":0,"scalar":false},{"name":"W","read":1,"scalar":false},{"name":"Y","scalar":false,"written":4},{"name":"Z","scalar":false,"written":5}],"requirements":[],"sizes":[0,1],"stages":[{"axes":[[2,[0,[1,0]]]],"results":[2],"values":[6]},{"axes":[[3,[0,[1,"max",[0],[1,[1,"quotient",[0,[1,0],[-1,1]],[2]]]]]]],"identities":[5],"merge":[13],"reduced":[[4,[0,[1,1]]]],"results":[3],"step":[13],"values":[10]},{"axes":[[5,[0,[1,"max",[0],[1,[1,"quotient",[0,[1,0],[-1,1]],[2]]]]]]],"results":[4],"values":[18]},{"axes":[[6,[2]]],"identities":[23],"merge":[24],"reduced":[[7,[0,[1,"max",[0],[0,[1,"min",[-2,[2,0]],[0,[1,1]]]]]]]],"results":[5],"step":[24],"values":[22]}],"tensors":[{"name":"X","shape":[[0,[1,0]]],"type":"float32"},{"name":"W","shape":[[0,[1,1]]],"type":"float32"},{"name":"padded","shape":[[0,[1,0]]],"type":"float32"},{"name":"Y.1","shape":[[0,[1,"max",[0],[1,[1,"quotient",[0,[1,0],[-1,1]],[2]]]]]],"type":"float32"},{"name":"Y","shape":[[0,[1,"max",[0],[1,[1,"quotient",[0,[1,0],[-1,1]],[2]]]]]],"type":"float32"},{"name":"Z","shape":[[2]],"type":"float32"}],"variables":["N","K","i","i","k","i","i","k"]}','db691659ebdb046527207999889fca6f','def gemm(float alpha, float(M,K) A, float(K,N) B) -> (C) { C(m,n) +=! alpha * A(m,k) * B(k,n) }

def tally(float(V) table, int32(N) ids, double gain) -> (double total, peak) {
  total += gain * table(ids(n))
  peak max=! table(ids(n))
}

def mixed(bool(N) a, int8(N) b, uint13(N) c, half(N) d, bfloat16(N) e, fixed24_10(N) f, int64 g)
    -> (Y) {
  Y(i) = a(i) ? float(b(i)) + float(c(i)) + float(d(i)) + float(e(i)) + float(f(i)) : float(g)
}

def window(float(N) X, float(K) W) -> (Y, Z) {
  padded(i) = i > 0 && !(i >= N) ? X(i - 1) : 0.0 where i in 0:N
  Y(i) +=! d * d where d = padded(2 * i + k) - W(k)
  Y(i) = sqrt(Y(i)) / X.0
  Z(i) min=! -X(i % 2 + k / 2) * W(k) where i in 0:2
}

def dense(float(M,K) A, float(K,N) B) -> (Y, total) {
  scaled(m,k) = A(m,k) / 2
  C(m,n) +=! scaled(m,k) * B(k,n)
  Y(m,n) = max(C(m,n), 0)
  total +=! A(m,k)
}
','kernels.tc',1.79868374215298295021e+09);
INSERT INTO "programs" VALUES(3,'ceeca97cf7e7dde635e301ee30c3a08f','tally','{"expressions":[["load","float64",2],["load","int32",1,[0,[1,2]]],["cast","int64",1],["gather","float32",0,2],["cast","float64",3],["mul","float64",0,4],["constant","float64","0"],["argument","float64",0],["argument","float64",1],["add","float64",7,8],["load","float64",3],["load","int32",1,[0,[1,3]]],["cast","int64",11],["gather","float32",0,12],["constant","float32","-inf"],["argument","float32",0],["argument","float32",1],["max","float32",15,16]],"format":1,"name":"tally","parameters":[{"name":"table","read":0,"scalar":false},{"name":"ids","read":1,"scalar":false},{"name":"gain","read":2,"scalar":true},{"name":"total","read":3,"scalar":false,"written":4},{"name":"peak","scalar":false,"written":5}],"requirements":[],"sizes":[0,1],"stages":[{"axes":[],"identities":[6],"merge":[9],"reduced":[[2,[0,[1,1]]]],"results":[4],"start":10,"step":[9],"values":[5]},{"axes":[],"identities":[14],"merge":[17],"reduced":[[3,[0,[1,1]]]],"results":[5],"step":[17],"values":[13]}],"tensors":[{"name":"table","shape":[[0,[1,0]]],"type":"float32"},{"name":"ids","shape":[[0,[1,1]]],"type":"int32"},{"name":"gain","shape":[],"type":"float64"},{"name":"total.0","shape":[],"type":"float64"},{"name":"total","shape":[],"type":"float64"},{"name":"peak","shape":[],"type":"float32"}],"variables":["V","N","n","n"]}','a19ce0a24e0c99d451d83ba2b81c9363','def gemm(float alpha, float(M,K) A, float(K,N) B) -> (C) { C(m,n) +=! alpha * A(m,k) * B(k,n) }

def tally(float(V) table, int32(N) ids, double gain) -> (double total, peak) {
  total += gain * table(ids(n))
  peak max=! table(ids(n))
}

def mixed(bool(N) a, int8(N) b, uint13(N) c, half(N) d, bfloat16(N) e, fixed24_10(N) f, int64 g)
    -> (Y) {
  Y(i) = a(i) ? float(b(i)) + float(c(i)) + float(d(i)) + float(e(i)) + float(f(i)) : float(g)
}

def window(float(N) X, float(K) W) -> (Y, Z) {
  padded(i) = i > 0 && !(i >= N) ? X(i - 1) : 0.0 where i in 0:N
  Y(i) +=! d * d where d = padded(2 * i + k) - W(k)
  Y(i) = sqrt(Y(i)) / X.0
  Z(i) min=! -X(i % 2 + k / 2) * W(k) where i in 0:2
}

def dense(float(M,K) A, float(K,N) B) -> (Y, total) {
  scaled(m,k) = A(m,k) / 2
  C(m,n) +=! scaled(m,k) * B(k,n)
  Y(m,n) = max(C(m,n), 0)
  total +=! A(m,k)
}
','kernels.tc',1.79868374229701757428e+09);
INSERT INTO "programs" VALUES(4,'7a8346e01f4fb048b9240a2d06bdcb66','mixed','{"expressions":[["load","bool",0,[0,[1,1]]],["load","int8",1,[0,[1,1]]],["cast","float32",1],["load","uint13",2,[0,[1,1]]],["cast","float32",3],["add","float32",2,4],["load","float16",3,[0,[1,1]]],["cast","float32",6],["add","float32",5,7],["load","bfloat16",4,[0,[1,1]]],["cast","float32",9],["add","float32",8,10],["load","fixed24_10",5,[0,[1,1]]],["cast","float32",12],["add","float32",11,13],["load","int64",6],["cast","float32",15],["select","float32",0,14,16]],"format":1,"name":"mixed","parameters":[{"name":"a","read":0,"scalar":false},{"name":"b","read":1,"scalar":false},{"name":"c","read":2,"scalar":false},{"name":"d","read":3,"scalar":false},{"name":"e","read":4,"scalar":false},{"name":"f","read":5,"scalar":false},{"name":"g","read":6,"scalar":true},{"name":"Y","scalar":false,"written":7}],"requirements":[],"sizes":[0],"stages":[{"axes":[[1,[0,[1,0]]]],"results":[7],"values":[17]}],"tensors":[{"name":"a","shape":[[0,[1,0]]],"type":"bool"},{"name":"b","shape":[[0,[1,0]]],"type":"int8"},{"name":"c","shape":[[0,[1,0]]],"type":"uint13"},{"name":"d","shape":[[0,[1,0]]],"type":"float16"},{"name":"e","shape":[[0,[1,0]]],"type":"bfloat16"},{"name":"f","shape":[[0,[1,0]]],"type":"fixed24_10"},{"name":"g","shape":[],"type":"int64"},{"name":"Y","shape":[[0,[1,0]]],"type":"float32"}],"variables":["N","i"]}','b1aa0cc7b09f17171abebb01f159fafa','def gemm(float alpha, float(M,K) A, float(K,N) B) -> (C) { C(m,n) +=! alpha * A(m,k) * B(k,n) }

def tally(float(V) table, int32(N) ids, double gain) -> (double total, peak) {
  total += gain * table(ids(n))
  peak max=! table(ids(n))
}

def mixed(bool(N) a, int8(N) b, uint13(N) c, half(N) d, bfloat16(N) e, fixed24_10(N) f, int64 g)
    -> (Y) {
  Y(i) = a(i) ? float(b(i)) + float(c(i)) + float(d(i)) + float(e(i)) + float(f(i)) : float(g)
}

def window(float(N) X, float(K) W) -> (Y, Z) {
  padded(i) = i > 0 && !(i >= N) ? X(i - 1) : 0.0 where i in 0:N
  Y(i) +=! d * d where d = padded(2 * i + k) - W(k)
  Y(i) = sqrt(Y(i)) / X.0
  Z(i) min=! -X(i % 2 + k / 2) * W(k) where i in 0:2
}

def dense(float(M,K) A, float(K,N) B) -> (Y, total) {
  scaled(m,k) = A(m,k) / 2
  C(m,n) +=! scaled(m,k) * B(k,n)
  Y(m,n) = max(C(m,n), 0)
  total +=! A(m,k)
}
','kernels.tc',1.79868374073801803587e+09);
INSERT INTO "programs" VALUES(5,'4f32c337b3c48825226d8e959d4411a7','layernorm','{"expressions":[["load","float32",0,[0,[1,2]],[0,[1,3]]],["constant","float32","0"],["argument","float32",0],["argument","float32",1],["add","float32",2,3],["load","float32",3,[0,[1,4]]],["index","int64",[0,[1,1]]],["cast","float32",6],["div","float32",5,7],["load","float32",0,[0,[1,5]],[0,[1,6]]],["load","float32",4,[0,[1,5]]],["sub","float32",9,10],["mul","float32",11,11],["load","float32",5,[0,[1,7]]],["div","float32",13,7],["constant","float32","9.999999960041972e-13"],["add","float32",14,15],["call","float32","rsqrt",16],["load","float32",0,[0,[1,8]],[0,[1,9]]],["load","float32",4,[0,[1,8]]],["sub","float32",18,19],["load","float32",6,[0,[1,8]]],["mul","float32",20,21],["load","float32",1,[0,[1,9]]],["mul","float32",22,23],["load","float32",2,[0,[1,9]]],["add","float32",24,25]],"format":1,"name":"layernorm","parameters":[{"name":"X","read":0,"scalar":false},{"name":"scale","read":1,"scalar":false},{"name":"shift","read":2,"scalar":false},{"name":"Y","scalar":false,"written":7}],"requirements":[],"sizes":[0,1],"stages":[{"axes":[[2,[0,[1,0]]]],"identities":[1],"merge":[4],"reduced":[[3,[0,[1,1]]]],"results":[3],"step":[4],"values":[0]},{"axes":[[4,[0,[1,0]]]],"results":[4],"values":[8]},{"axes":[[5,[0,[1,0]]]],"identities":[1],"merge":[4],"reduced":[[6,[0,[1,1]]]],"results":[5],"step":[4],"values":[12]},{"axes":[[7,[0,[1,0]]]],"results":[6],"values":[17]},{"axes":[[8,[0,[1,0]]],[9,[0,[1,1]]]],"results":[7],"values":[26]}],"tensors":[{"name":"X","shape":[[0,[1,0]],[0,[1,1]]],"type":"float32"},{"name":"scale","shape":[[0,[1,1]]],"type":"float32"},{"name":"shift","shape":[[0,[1,1]]],"type":"float32"},{"name":"sum","shape":[[0,[1,0]]],"type":"float32"},{"name":"mean","shape":[[0,[1,0]]],"type":"float32"},{"name":"squares","shape":[[0,[1,0]]],"type":"float32"},{"name":"rstd","shape":[[0,[1,0]]],"type":"float32"},{"name":"Y","shape":[[0,[1,0]],[0,[1,1]]],"type":"float32"}],"variables":["R","C","r","c","r","r","c","r","r","c"]}','4cd861551ff34b4f97afdac5e90eae57','# Gives each row a mean of 0 and a variance of 1, then scales and shifts it.
# The variance is taken of centered values, so a large mean does not cancel it away.
def layernorm(float32(R,C) X, float32(C) scale, float32(C) shift) -> (Y) {
  sum(r) +=! float32(X(r,c))
  mean(r) = sum(r) / C
  squares(r) +=! centered * centered where centered = X(r,c) - mean(r)
  rstd(r) = rsqrt(squares(r) / C + 1e-12)
  Y(r,c) = float32((X(r,c) - mean(r)) * rstd(r) * scale(c) + shift(c))
}
','layernorm',1.79868374093299365039e+09);
INSERT INTO "programs" VALUES(6,'b8fe4e6da1192f02ab8c1be523767c39','collatz','{"expressions":[["load","int32",2],["load","int32",0,[0,[1,1]]],["load","int32",3],["constant","int32",0],["load","bool",4],["constant","bool",1],["constant","int32",1],["lt","bool",6,0],["not","bool",7],["constant","bool",0],["constant","int32",2],["mod","int32",0,10],["eq","bool",11,3],["div","int32",0,10],["constant","int32",3],["mul","int32",14,0],["add","int32",15,6],["select","int32",12,13,16],["add","int32",2,6],["load","bool",5],["load","int64",6],["index","int64",[0]],["load","int64",7],["index","int64",[3]],["lt","bool",20,22],["and","bool",19,24],["nonnegative","bool",[-2,[1,2]]],["nonnegative","bool",[2,[-1,2]]],["and","bool",26,27],["index","int64",[0,[1,2]]],["gather","int32",8,29],["add","int32",2,30],["constant","int64",1],["add","int64",20,32],["load","int32",1,[0,[1,1]]],["load","int32",1,[0,[1,3]]],["constant","int32",10],["mod","int32",35,36],["load","int32",9,[0,[1,5]]],["argument","int32",0],["mul","int32",36,39],["argument","int32",1],["add","int32",40,41]],"format":1,"name":"collatz","parameters":[{"name":"starts","read":0,"scalar":false},{"name":"number","scalar":false,"written":10}],"requirements":[],"sizes":[0],"stages":[{"axes":[[1,[0,[1,0]]]],"body":["local",2,["block",["assign",0,1],["local",3,["block",["assign",2,3],["local",4,["block",["assign",4,5],["while",4,["when",8,["assign",4,9],["block",["assign",0,17],["assign",2,18]]]]]],["local",5,["block",["assign",19,5],["local",6,["local",7,["block",["assign",20,21],["assign",22,23],["while",25,["block",["bind",2,20,["when",28,["assign",19,9],["assign",2,31]]],["assign",20,33]]]]]]]],["assign",34,2]]]]],"earlier":[null],"results":[1],"values":[]},{"axes":[[3,[0,[1,0]]]],"results":[9],"values":[37]},{"axes":[[4,[1]]],"identities":[3],"merge":[],"reduced":[[5,[0,[1,0]]]],"results":[10],"step":[42],"values":[38]}],"tensors":[{"name":"starts","shape":[[0,[1,0]]],"type":"int32"},{"name":"steps.1","shape":[[0,[1,0]]],"type":"int32"},{"name":"local","shape":[],"type":"int32"},{"name":"local_1","shape":[],"type":"int32"},{"name":"steps.running","shape":[],"type":"bool"},{"name":"steps.running_1","shape":[],"type":"bool"},{"name":"steps.next","shape":[],"type":"int64"},{"name":"steps.end","shape":[],"type":"int64"},{"constant":"010000000200000032000000","name":"constant","shape":[[3]],"type":"int32"},{"name":"steps","shape":[[0,[1,0]]],"type":"int32"},{"name":"number","shape":[[1]],"type":"int32"}],"variables":["n","i","i1","i","i","r0"]}','6f03e10eb4db4eefbf89ac3a798451bc','def collatz(int32(n) starts) -> (int32(1) number) {
  constant int32(3) constant
  int32(n) steps.1 where i in 0:n:
    local int32() local
    local() = starts(i)
    local int32() local_1
    local_1() = 0
    local bool() steps.running
    steps.running() = true
    while steps.running()
      if !(1 < local())
        steps.running() = false
      else
        local() = local() % 2 == 0 ? local() / 2 : 3 * local() + 1
        local_1() = local_1() + 1
    local bool() steps.running_1
    steps.running_1() = true
    local int64() steps.next
    local int64() steps.end
    steps.next() = int64(0)
    steps.end() = int64(3)
    while steps.running_1() && steps.next() < steps.end()
      let i1 = steps.next()
      if 2 <= i1 && i1 <= 2
        steps.running_1() = false
      else
        local_1() = local_1() + constant(int64(i1))
      steps.next() = steps.next() + int64(1)
    steps.1(i) = local_1()
  int32 steps(i) = steps.1(i) % 10 where i in 0:n
  int32 number(i) = reduce(steps(r0)) from (0) step (10 * $0 + $1) where i in 0:1, r0 in 0:n
}
','store.py:47',1.79868379813199949263e+09);
INSERT INTO "programs" VALUES(7,'667c721fbfa8c1d74cf5bc2fe178131d','abs','{"expressions":[["load","float32",0,[0,[1,1]]],["call","float32","fabs",0]],"format":1,"name":"abs","parameters":[{"name":"X","read":0,"scalar":false},{"name":"Y","scalar":false,"written":1}],"requirements":[],"sizes":[0],"stages":[{"axes":[[1,[0,[1,0]]]],"results":[1],"values":[1]}],"tensors":[{"name":"X","shape":[[0,[1,0]]],"type":"float32"},{"name":"Y","shape":[[0,[1,0]]],"type":"float32"}],"variables":["N","i"]}','d59cdf22b18d61e33247db34a6d3efdc','# The absolute value.
def abs(float32(N) X) -> (Y) {
  Y(i) = float32(abs(x)) where x = float32(X(i))
}
','abs',1.79868381359500145917e+09);
INSERT INTO "programs" VALUES(8,'0a610a9f04edcd6e652d3825fd5fec08','add','{"expressions":[["load","float32",0,[0,[1,1]]],["load","float32",1,[0,[1,1]]],["add","float32",0,1]],"format":1,"name":"add","parameters":[{"name":"A","read":0,"scalar":false},{"name":"B","read":1,"scalar":false},{"name":"C","scalar":false,"written":2}],"requirements":[],"sizes":[0],"stages":[{"axes":[[1,[0,[1,0]]]],"results":[2],"values":[2]}],"tensors":[{"name":"A","shape":[[0,[1,0]]],"type":"float32"},{"name":"B","shape":[[0,[1,0]]],"type":"float32"},{"name":"C","shape":[[0,[1,0]]],"type":"float32"}],"variables":["N","i"]}','d83cfb375ee1de1736f8bcaafa45b402','# a plus b.
def add(float32(N) A, float32(N) B) -> (C) {
  C(i) = float32(a + b) where a = A(i), b = B(i)
}
','add',1.79868381374100732802e+09);
INSERT INTO "programs" VALUES(9,'241a42dde1a10288746dd3fe4e46c8ae','argmax','{"expressions":[["load","float32",0,[0,[1,2]],[0]],["load","float32",0,[0,[1,3]],[0,[1,4]]],["constant","float32","-inf"],["argument","float32",0],["argument","float32",1],["max","float32",3,4],["load","float32",1,[0,[1,3]]],["load","float32",0,[0,[1,5]],[0,[1,6]]],["load","float32",2,[0,[1,5]]],["eq","bool",7,8],["ne","bool",7,7],["or","bool",9,10],["index","int64",[0,[1,6]]],["index","int64",[0,[1,1]]],["select","int64",11,12,13],["constant","int64",9223372036854775807],["argument","int64",0],["argument","int64",1],["min","int64",16,17]],"format":1,"name":"argmax","parameters":[{"name":"X","read":0,"scalar":false},{"name":"Y","scalar":false,"written":3}],"requirements":[{"message":"`X(r,0)` reads past the end of `X`","slack":[0,[1,"max",[0,[-1,0]],[-1,[1,1]]]]}],"sizes":[0,1],"stages":[{"axes":[[2,[0,[1,0]]]],"results":[1],"values":[0]},{"axes":[[3,[0,[1,0]]]],"identities":[2],"merge":[5],"reduced":[[4,[0,[1,1]]]],"results":[2],"start":6,"step":[5],"values":[1]},{"axes":[[5,[0,[1,0]]]],"identities":[15],"merge":[18],"reduced":[[6,[0,[1,1]]]],"results":[3],"step":[18],"values":[14]}],"tensors":[{"name":"X","shape":[[0,[1,0]],[0,[1,1]]],"type":"float32"},{"name":"peak.1","shape":[[0,[1,0]]],"type":"float32"},{"name":"peak","shape":[[0,[1,0]]],"type":"float32"},{"name":"Y","shape":[[0,[1,0]]],"type":"int64"}],"variables":["R","C","r","r","c","r","c"]}','6ecc98514c8e4312e5661369f2a0b5a7','# The column of each row''s first maximum, or of its first NaN.
# Starting from the first column refuses rows that have none.
def argmax(float32(R,C) X) -> (Y) {
  peak(r) = X(r,0)
  peak(r) max= X(r,c)
  Y(r) min=! x == peak(r) || x != x ? int64(c) : int64(C) where x = X(r,c)
}
','argmax',1.79868381401901841166e+09);
INSERT INTO "programs" VALUES(10,'1e4fdfc69ba9dd8fd414958250c68e2f','attention','{"expressions":[["load","float32",0,[0,[1,5]],[0,[1,6]],[0,[1,8]]],["load","float32",1,[0,[1,5]],[0,[1,7]],[0,[1,8]]],["mul","float32",0,1],["constant","float32","0"],["argument","float32",0],["argument","float32",1],["add","float32",4,5],["load","float32",3,[0,[1,9]],[0,[1,10]],[0,[1,11]]],["index","int64",[0,[1,2]]],["cast","float32",8],["call","float32","rsqrt",9],["mul","float32",7,10],["load","float32",4,[0,[1,12]],[0,[1,13]],[0,[1,14]]],["constant","float32","-inf"],["max","float32",4,5],["load","float32",4,[0,[1,15]],[0,[1,16]],[0,[1,17]]],["load","float32",5,[0,[1,15]],[0,[1,16]]],["sub","float32",15,16],["call","float32","exp",17],["load","float32",6,[0,[1,18]],[0,[1,19]],[0,[1,20]]],["load","float32",6,[0,[1,21]],[0,[1,22]],[0,[1,24]]],["load","float32",2,[0,[1,21]],[0,[1,24]],[0,[1,23]]],["mul","float32",20,21],["load","float32",8,[0,[1,25]],[0,[1,26]],[0,[1,27]]],["load","float32",7,[0,[1,25]],[0,[1,26]]],["div","float32",23,24]],"format":1,"name":"attention","parameters":[{"name":"Q","read":0,"scalar":false},{"name":"K","read":1,"scalar":false},{"name":"V","read":2,"scalar":false},{"name":"Y","scalar":false,"written":9}],"requirements":[],"sizes":[0,1,2,3,4],"stages":[{"axes":[[5,[0,[1,0]]],[6,[0,[1,1]]],[7,[0,[1,3]]]],"identities":[3],"merge":[6],"reduced":[[8,[0,[1,2]]]],"results":[3],"step":[6],"values":[2]},{"axes":[[9,[0,[1,0]]],[10,[0,[1,1]]],[11,[0,[1,3]]]],"results":[4],"values":[11]},{"axes":[[12,[0,[1,0]]],[13,[0,[1,1]]]],"identities":[13],"merge":[14],"reduced":[[14,[0,[1,3]]]],"results":[5],"step":[14],"values":[12]},{"axes":[[15,[0,[1,0]]],[16,[0,[1,1]]],[17,[0,[1,3]]]],"results":[6],"values":[18]},{"axes":[[18,[0,[1,0]]],[19,[0,[1,1]]]],"identities":[3],"merge":[6],"reduced":[[20,[0,[1,3]]]],"results":[7],"step":[6],"values":[19]},{"axes":[[21,[0,[1,0]]],[22,[0,[1,1]]],[23,[0,[1,4]]]],"identities":[3],"merge":[6],"reduced":[[24,[0,[1,3]]]],"results":[8],"step":[6],"values":[22]},{"axes":[[25,[0,[1,0]]],[26,[0,[1,1]]],[27,[0,[1,4]]]],"results":[9],"values":[25]}],"tensors":[{"name":"Q","shape":[[0,[1,0]],[0,[1,1]],[0,[1,2]]],"type":"float32"},{"name":"K","shape":[[0,[1,0]],[0,[1,3]],[0,[1,2]]],"type":"float32"},{"name":"V","shape":[[0,[1,0]],[0,[1,3]],[0,[1,4]]],"type":"float32"},{"name":"dot","shape":[[0,[1,0]],[0,[1,1]],[0,[1,3]]],"type":"float32"},{"name":"score","shape":[[0,[1,0]],[0,[1,1]],[0,[1,3]]],"type":"float32"},{"name":"peak","shape":[[0,[1,0]],[0,[1,1]]],"type":"float32"},{"name":"weight","shape":[[0,[1,0]],[0,[1,1]],[0,[1,3]]],"type":"float32"},{"name":"sum","shape":[[0,[1,0]],[0,[1,1]]],"type":"float32"},{"name":"mixture","shape":[[0,[1,0]],[0,[1,1]],[0,[1,4]]],"type":"float32"},{"name":"Y","shape":[[0,[1,0]],[0,[1,1]],[0,[1,4]]],"type":"float32"}],"variables":["G","L","D","S","E","g","l","s","d","g","l","s","g","l","s","g","l","s","g","l","s","g","l","e","s","g","l","e"]}','68c9c5e428fa6b33e62a436d0e5bb26e','# Scaled dot-product attention of L queries over S keys, in each of G heads.
def attention(float32(G,L,D) Q, float32(G,S,D) K, float32(G,S,E) V) -> (Y) {
  dot(g,l,s) +=! float32(Q(g,l,d)) * K(g,s,d)
  score(g,l,s) = 0 * s <= l ? dot(g,l,s) * rsqrt(float32(D)) : -1.0 / 0
  peak(g,l) max=! score(g,l,s)
  weight(g,l,s) = exp(score(g,l,s) - peak(g,l))
  sum(g,l) +=! weight(g,l,s)
  mixture(g,l,e) +=! weight(g,l,s) * V(g,s,e)
  Y(g,l,e) = float32(mixture(g,l,e) / sum(g,l))
}
','attention',1.79868381433400368685e+09);
INSERT INTO "programs" VALUES(11,'25a80cc7d08458a61b80c2bc481c30aa','avg_pool2d','{"expressions":[["load","float32",0,[0,[1,4]],[0,[1,5]],[0,[2,6],[1,8]],[0,[2,7],[1,9]]],["constant","float32","0"],["argument","float32",0],["argument","float32",1],["add","float32",2,3],["load","float32",1,[0,[1,10]],[0,[1,11]],[0,[1,12]],[0,[1,13]]],["index","int32",[0,[1,12]]],["constant","int32",2],["mul","int32",6,7],["constant","int32",0],["sub","int32",8,9],["add","int32",10,7],["index","int32",[0,[1,2]]],["constant","int32",1],["sub","int32",13,9],["mul","int32",14,9],["add","int32",12,15],["min","int32",11,16],["neg","int32",14],["mul","int32",18,9],["max","int32",10,19],["sub","int32",17,20],["cast","float32",21],["index","int32",[0,[1,13]]],["mul","int32",23,7],["sub","int32",24,9],["add","int32",25,7],["index","int32",[0,[1,3]]],["add","int32",27,15],["min","int32",26,28],["max","int32",25,19],["sub","int32",29,30],["cast","float32",31],["mul","float32",22,32],["div","float32",5,33]],"format":1,"name":"avg_pool2d","parameters":[{"name":"X","read":0,"scalar":false},{"name":"Y","scalar":false,"written":2}],"requirements":[{"message":"`y` is used as a value, and does not fit in an int32: cast it to int64","slack":[2147483648,[-1,"quotient",[0,[1,2]],[2]]]},{"message":"`H` is used as a value, and does not fit in an int32: cast it to int64","slack":[2147483647,[-1,2]]},{"message":"`x` is used as a value, and does not fit in an int32: cast it to int64","slack":[2147483648,[-1,"quotient",[0,[1,3]],[2]]]},{"message":"`W` is used as a value, and does not fit in an int32: cast it to int64","slack":[2147483647,[-1,3]]}],"sizes":[0,1,2,3],"stages":[{"axes":[[4,[0,[1,0]]],[5,[0,[1,1]]],[6,[0,[1,"quotient",[0,[1,2]],[2]]]],[7,[0,[1,"quotient",[0,[1,3]],[2]]]]],"identities":[1],"merge":[4],"reduced":[[8,[2]],[9,[2]]],"results":[1],"step":[4],"values":[0]},{"axes":[[10,[0,[1,0]]],[11,[0,[1,1]]],[12,[0,[1,"quotient",[0,[1,2]],[2]]]],[13,[0,[1,"quotient",[0,[1,3]],[2]]]]],"results":[2],"values":[34]}],"tensors":[{"name":"X","shape":[[0,[1,0]],[0,[1,1]],[0,[1,2]],[0,[1,3]]],"type":"float32"},{"name":"sum","shape":[[0,[1,0]],[0,[1,1]],[0,[1,"quotient",[0,[1,2]],[2]]],[0,[1,"quotient",[0,[1,3]],[2]]]],"type":"float32"},{"name":"Y","shape":[[0,[1,0]],[0,[1,1]],[0,[1,"quotient",[0,[1,2]],[2]]],[0,[1,"quotient",[0,[1,3]],[2]]]],"type":"float32"}],"variables":["N","C","H","W","n","c","y","x","ky","kx","n","c","y","x"]}','60d569c9630d7a31d809f2fbe0bdf549','# The mean of each window of NCHW images.
# Every window holds a cell of the image. What hangs over the padding is never counted.
def avg_pool2d(float32(N,C,H,W) X) -> (Y) {
  sum(n,c,y,x) +=! inside ? float32(X(n,c,row,column)) : 0
    where overhang_h = min(0 + 0 * (2 - 1), 2 - 1),
          overhang_w = min(0 + 0 * (2 - 1), 2 - 1),
          y in 0 : (0 + H + overhang_h - 2) / 2 + 1,
          x in 0 : (0 + W + overhang_w - 2) / 2 + 1,
          ky in 0:2, row = y * 2 + ky - 0,
          kx in 0:2, column = x * 2 + kx - 0,
          inside = row >= 0 && row < H && column >= 0 && column < W
  Y(n,c,y,x) = float32(sum(n,c,y,x) / (float32(rows) * columns))
    where counted = 1 - 0,
          top = y * 2 - 0, left = x * 2 - 0,
          bottom = min(top + 2, H + counted * 0),
          right = min(left + 2, W + counted * 0),
          rows = bottom - max(top, -counted * 0),
          columns = right - max(left, -counted * 0)
}
','avg_pool2d',1.79868381473001837729e+09);
INSERT INTO "programs" VALUES(12,'ee0d75c648ce15fabad3c53bf9c3b0e3','batch_norm','{"expressions":[["load","float32",1,[0,[1,4]]],["load","float32",4,[0,[1,4]]],["constant","float32","9.999999747378752e-06"],["add","float32",1,2],["call","float32","sqrt",3],["div","float32",0,4],["load","float32",0,[0,[1,5]],[0,[1,6]],[0,[1,7]],[0,[1,8]]],["load","float32",3,[0,[1,6]]],["sub","float32",6,7],["load","float32",5,[0,[1,6]]],["mul","float32",8,9],["load","float32",2,[0,[1,6]]],["add","float32",10,11]],"format":1,"name":"batch_norm","parameters":[{"name":"X","read":0,"scalar":false},{"name":"scale","read":1,"scalar":false},{"name":"shift","read":2,"scalar":false},{"name":"mean","read":3,"scalar":false},{"name":"variance","read":4,"scalar":false},{"name":"Y","scalar":false,"written":6}],"requirements":[],"sizes":[0,1,2,3],"stages":[{"axes":[[4,[0,[1,1]]]],"results":[5],"values":[5]},{"axes":[[5,[0,[1,0]]],[6,[0,[1,1]]],[7,[0,[1,2]]],[8,[0,[1,3]]]],"results":[6],"values":[12]}],"tensors":[{"name":"X","shape":[[0,[1,0]],[0,[1,1]],[0,[1,2]],[0,[1,3]]],"type":"float32"},{"name":"scale","shape":[[0,[1,1]]],"type":"float32"},{"name":"shift","shape":[[0,[1,1]]],"type":"float32"},{"name":"mean","shape":[[0,[1,1]]],"type":"float32"},{"name":"variance","shape":[[0,[1,1]]],"type":"float32"},{"name":"gain","shape":[[0,[1,1]]],"type":"float32"},{"name":"Y","shape":[[0,[1,0]],[0,[1,1]],[0,[1,2]],[0,[1,3]]],"type":"float32"}],"variables":["N","C","H","W","c","n","c","y","x"]}','2b94b25189122e091d6c23f6f79a3e86','# Normalizes each channel of NCHW images by a given mean and variance.
def batch_norm(float32(N,C,H,W) X, float32(C) scale, float32(C) shift,
               float32(C) mean, float32(C) variance) -> (Y) {
  gain(c) = scale(c) / sqrt(float32(variance(c)) + 1e-05)
  Y(n,c,y,x) = float32((float32(X(n,c,y,x)) - mean(c)) * gain(c) + shift(c))
}
','batch_norm',1.79868381509799051282e+09);
INSERT INTO "programs" VALUES(13,'acc1dce16539ee87cb10f9ff2985526c','batched_matmul','{"expressions":[["load","float32",0,[0,[1,4]],[0,[1,5]],[0,[1,7]]],["load","float32",1,[0,[1,4]],[0,[1,7]],[0,[1,6]]],["mul","float32",0,1],["constant","float32","0"],["argument","float32",0],["argument","float32",1],["add","float32",4,5]],"format":1,"name":"batched_matmul","parameters":[{"name":"A","read":0,"scalar":false},{"name":"B","read":1,"scalar":false},{"name":"C","scalar":false,"written":2}],"requirements":[],"sizes":[0,1,2,3],"stages":[{"axes":[[4,[0,[1,0]]],[5,[0,[1,1]]],[6,[0,[1,3]]]],"identities":[3],"merge":[6],"reduced":[[7,[0,[1,2]]]],"results":[2],"step":[6],"values":[2]}],"tensors":[{"name":"A","shape":[[0,[1,0]],[0,[1,1]],[0,[1,2]]],"type":"float32"},{"name":"B","shape":[[0,[1,0]],[0,[1,2]],[0,[1,3]]],"type":"float32"},{"name":"C","shape":[[0,[1,0]],[0,[1,1]],[0,[1,3]]],"type":"float32"}],"variables":["G","M","K","N","g","m","n","k"]}','795b145ad430d7c1d497d431639c73e4','# G matrix products.
def batched_matmul(float32(G,M,K) A, float32(G,K,N) B) -> (C) {
  C(g,m,n) +=! float32(a * b) where a = float32(A(g,m,k)), b = float32(B(g,k,n))
}
','batched_matmul',1.7986838154330120087e+09);
INSERT INTO "programs" VALUES(14,'c4aebd166677ca839dfcfe4cc5d843ea','batched_matmul_transposed','{"expressions":[["load","float32",0,[0,[1,4]],[0,[1,5]],[0,[1,7]]],["load","float32",1,[0,[1,4]],[0,[1,6]],[0,[1,7]]],["mul","float32",0,1],["constant","float32","0"],["argument","float32",0],["argument","float32",1],["add","float32",4,5]],"format":1,"name":"batched_matmul_transposed","parameters":[{"name":"A","read":0,"scalar":false},{"name":"B","read":1,"scalar":false},{"name":"C","scalar":false,"written":2}],"requirements":[],"sizes":[0,1,2,3],"stages":[{"axes":[[4,[0,[1,0]]],[5,[0,[1,1]]],[6,[0,[1,3]]]],"identities":[3],"merge":[6],"reduced":[[7,[0,[1,2]]]],"results":[2],"step":[6],"values":[2]}],"tensors":[{"name":"A","shape":[[0,[1,0]],[0,[1,1]],[0,[1,2]]],"type":"float32"},{"name":"B","shape":[[0,[1,0]],[0,[1,3]],[0,[1,2]]],"type":"float32"},{"name":"C","shape":[[0,[1,0]],[0,[1,1]],[0,[1,3]]],"type":"float32"}],"variables":["G","M","K","N","g","m","n","k"]}','c6dd8d3cbeb878dfc1a0bddec16c2d14','# G products of A and the transpose of B.
def batched_matmul_transposed(float32(G,M,K) A, float32(G,N,K) B) -> (C) {
  C(g,m,n) +=! float32(a * b) where a = float32(A(g,m,k)), b = float32(B(g,n,k))
}
','batched_matmul_transposed',1.79868381575801515584e+09);
INSERT INTO "programs" VALUES(15,'a6b2e497fbaa48a58d7b900cccf0620f','cast','{"expressions":[["load","float32",0,[0,[1,1]]],["cast","float16",0]],"format":1,"name":"cast","parameters":[{"name":"X","read":0,"scalar":false},{"name":"Y","scalar":false,"written":1}],"requirements":[],"sizes":[0],"stages":[{"axes":[[1,[0,[1,0]]]],"results":[1],"values":[1]}],"tensors":[{"name":"X","shape":[[0,[1,0]]],"type":"float32"},{"name":"Y","shape":[[0,[1,0]]],"type":"float16"}],"variables":["N","i"]}','d332a123f0e03d25e13f4f0e62335f17','# Converts each element to another type.
def cast(float32(N) X) -> (Y) {
  Y(i) = float16(X(i))
}
','cast',1.79868381609798526766e+09);
INSERT INTO "programs" VALUES(16,'3f2a36435bccde742a8c34636ffd7e91','ceil','{"expressions":[["load","float32",0,[0,[1,1]]],["call","float32","ceil",0]],"format":1,"name":"ceil","parameters":[{"name":"X","read":0,"scalar":false},{"name":"Y","scalar":false,"written":1}],"requirements":[],"sizes":[0],"stages":[{"axes":[[1,[0,[1,0]]]],"results":[1],"values":[1]}],"tensors":[{"name":"X","shape":[[0,[1,0]]],"type":"float32"},{"name":"Y","shape":[[0,[1,0]]],"type":"float32"}],"variables":["N","i"]}','0cfaca360c4dccd5ca73e1be0ca8084f','# Rounds up.
def ceil(float32(N) X) -> (Y) {
  Y(i) = float32(ceil(x)) where x = float32(X(i))
}
','ceil',1.7986838164200112819e+09);
INSERT INTO "programs" VALUES(17,'c384f653b707a4bec97827664e484484','conv2d','{"expressions":[["load","float32",0,[0,[1,7]],[0,[1,8]],[0,[1,9]],[0,[1,10]]],["load","float32",2,[0,[1,11]],[0,[1,17]],[0,[1,13],[1,15]],[0,[1,14],[1,16]]],["load","float32",1,[0,[1,12]],[0,[1,17]],[0,[1,15]],[0,[1,16]]],["mul","float32",1,2],["constant","float32","0"],["argument","float32",0],["argument","float32",1],["add","float32",5,6]],"format":1,"name":"conv2d","parameters":[{"name":"X","read":0,"scalar":false},{"name":"filters","read":1,"scalar":false},{"name":"Y","scalar":false,"written":3}],"requirements":[],"sizes":[0,1,2,3,4,5,6],"stages":[{"axes":[[7,[0,[1,0]]],[8,[0,[1,1]]],[9,[0,[1,2]]],[10,[0,[1,3]]]],"results":[2],"values":[0]},{"axes":[[11,[0,[1,0]]],[12,[0,[1,4]]],[13,[0,[1,"max",[0],[1,[1,2],[-1,5]]]]],[14,[0,[1,"max",[0],[1,[1,3],[-1,6]]]]]],"identities":[4],"merge":[7],"reduced":[[17,[0,[1,1]]],[15,[0,[1,5]]],[16,[0,[1,6]]]],"results":[3],"step":[7],"values":[3]}],"tensors":[{"name":"X","shape":[[0,[1,0]],[0,[1,1]],[0,[1,2]],[0,[1,3]]],"type":"float32"},{"name":"filters","shape":[[0,[1,4]],[0,[1,1]],[0,[1,5]],[0,[1,6]]],"type":"float32"},{"name":"padded","shape":[[0,[1,0]],[0,[1,1]],[0,[1,2]],[0,[1,3]]],"type":"float32"},{"name":"Y","shape":[[0,[1,0]],[0,[1,4]],[0,[1,"max",[0],[1,[1,2],[-1,5]]]],[0,[1,"max",[0],[1,[1,3],[-1,6]]]]],"type":"float32"}],"variables":["N","C","H","W","F","KH","KW","n","c","y","x","n","f","y","x","ky","kx","c"]}','707983feba6fc501282491bfaccf7e7a','# Convolves NCHW images with F filters.
def conv2d(float32(N,C,H,W) X, float32(F,C,KH,KW) filters) -> (Y) {
  padded(n,c,y,x) = y >= 0 && y < H && x >= 0 && x < W ? X(n,c,y,x) : float32(0)
    where y in -0 : H + 0, x in -0 : W + 0
  Y(n,f,y,x) +=! float32(float32(padded(n,c,row,column)) * float32(filters(f,c,ky,kx)))
    where row = y * 1 + ky * 1 - 0,
          column = x * 1 + kx * 1 - 0
}
','conv2d',1.79868381688900899886e+09);
INSERT INTO "programs" VALUES(18,'181e481a9b295c5c65dc57eb6b400821','cos','{"expressions":[["load","float32",0,[0,[1,1]]],["call","float32","cos",0]],"format":1,"name":"cos","parameters":[{"name":"X","read":0,"scalar":false},{"name":"Y","scalar":false,"written":1}],"requirements":[],"sizes":[0],"stages":[{"axes":[[1,[0,[1,0]]]],"results":[1],"values":[1]}],"tensors":[{"name":"X","shape":[[0,[1,0]]],"type":"float32"},{"name":"Y","shape":[[0,[1,0]]],"type":"float32"}],"variables":["N","i"]}','91fc486b793ba29bbc627d60c53a2033','# The cosine.
def cos(float32(N) X) -> (Y) {
  Y(i) = float32(cos(x)) where x = float32(X(i))
}
','cos',1.79868381727798271182e+09);
INSERT INTO "programs" VALUES(19,'22ba26552d6d14d402c17c38eceb19ce','depthwise_conv2d','{"expressions":[["load","float32",0,[0,[1,6]],[0,[1,7]],[0,[1,8]],[0,[1,9]]],["load","float32",2,[0,[1,10]],[0,[1,11]],[0,[1,12],[1,14]],[0,[1,13],[1,15]]],["load","float32",1,[0,[1,11]],[0,[1,14]],[0,[1,15]]],["mul","float32",1,2],["constant","float32","0"],["argument","float32",0],["argument","float32",1],["add","float32",5,6]],"format":1,"name":"depthwise_conv2d","parameters":[{"name":"X","read":0,"scalar":false},{"name":"filters","read":1,"scalar":false},{"name":"Y","scalar":false,"written":3}],"requirements":[],"sizes":[0,1,2,3,4,5],"stages":[{"axes":[[6,[0,[1,0]]],[7,[0,[1,1]]],[8,[0,[1,2]]],[9,[0,[1,3]]]],"results":[2],"values":[0]},{"axes":[[10,[0,[1,0]]],[11,[0,[1,1]]],[12,[0,[1,"max",[0],[1,[1,2],[-1,4]]]]],[13,[0,[1,"max",[0],[1,[1,3],[-1,5]]]]]],"identities":[4],"merge":[7],"reduced":[[14,[0,[1,4]]],[15,[0,[1,5]]]],"results":[3],"step":[7],"values":[3]}],"tensors":[{"name":"X","shape":[[0,[1,0]],[0,[1,1]],[0,[1,2]],[0,[1,3]]],"type":"float32"},{"name":"filters","shape":[[0,[1,1]],[0,[1,4]],[0,[1,5]]],"type":"float32"},{"name":"padded","shape":[[0,[1,0]],[0,[1,1]],[0,[1,2]],[0,[1,3]]],"type":"float32"},{"name":"Y","shape":[[0,[1,0]],[0,[1,1]],[0,[1,"max",[0],[1,[1,2],[-1,4]]]],[0,[1,"max",[0],[1,[1,3],[-1,5]]]]],"type":"float32"}],"variables":["N","C","H","W","KH","KW","n","c","y","x","n","c","y","x","ky","kx"]}','bf720a6b4ebbada4c9bf84a67fbadf54','# Convolves each channel of NCHW images with its own filter.
def depthwise_conv2d(float32(N,C,H,W) X, float32(C,KH,KW) filters) -> (Y) {
  padded(n,c,y,x) = y >= 0 && y < H && x >= 0 && x < W ? X(n,c,y,x) : float32(0)
    where y in -0 : H + 0, x in -0 : W + 0
  Y(n,c,y,x) +=! float32(float32(padded(n,c,row,column)) * float32(filters(c,ky,kx)))
    where row = y * 1 + ky * 1 - 0,
          column = x * 1 + kx * 1 - 0
}
','depthwise_conv2d',1.79868381767999219894e+09);
INSERT INTO "programs" VALUES(20,'2878dd5b7df0a3307f64b28fc89535f4','div','{"expressions":[["load","float32",0,[0,[1,1]]],["load","float32",1,[0,[1,1]]],["div","float32",0,1]],"format":1,"name":"div","parameters":[{"name":"A","read":0,"scalar":false},{"name":"B","read":1,"scalar":false},{"name":"C","scalar":false,"written":2}],"requirements":[],"sizes":[0],"stages":[{"axes":[[1,[0,[1,0]]]],"results":[2],"values":[2]}],"tensors":[{"name":"A","shape":[[0,[1,0]]],"type":"float32"},{"name":"B","shape":[[0,[1,0]]],"type":"float32"},{"name":"C","shape":[[0,[1,0]]],"type":"float32"}],"variables":["N","i"]}','5f9112ccf247dc22eb62860c285e0ae2','# a over b. Integers round down.
def div(float32(N) A, float32(N) B) -> (C) {
  C(i) = float32(a / b) where a = A(i), b = B(i)
}
','div',1.79868381790698766706e+09);
INSERT INTO "programs" VALUES(21,'a54a4c274ec3a8e515700d31b2420d01','embedding','{"expressions":[["load","int64",1,[0,[1,3]]],["index","int64",[0,[1,4]]],["gather","float32",0,0,1]],"format":1,"name":"embedding","parameters":[{"name":"table","read":0,"scalar":false},{"name":"ids","read":1,"scalar":false},{"name":"Y","scalar":false,"written":2}],"requirements":[],"sizes":[0,1,2],"stages":[{"axes":[[3,[0,[1,2]]],[4,[0,[1,1]]]],"results":[2],"values":[2]}],"tensors":[{"name":"table","shape":[[0,[1,0]],[0,[1,1]]],"type":"float32"},{"name":"ids","shape":[[0,[1,2]]],"type":"int64"},{"name":"Y","shape":[[0,[1,2]],[0,[1,1]]],"type":"float32"}],"variables":["V","D","N","n","d"]}','45d0674e6e5c2abee4fe4d2b2ed976da','# The rows of a table that N ids name.
def embedding(float32(V,D) table, int64(N) ids) -> (Y) {
  Y(n,d) = table(ids(n), d)
}
','embedding',1.79868381823001956937e+09);
INSERT INTO "programs" VALUES(22,'abb584e75d2955a15952945391ed9af9','erf','{"expressions":[["load","float32",0,[0,[1,1]]],["call","float32","erf",0]],"format":1,"name":"erf","parameters":[{"name":"X","read":0,"scalar":false},{"name":"Y","scalar":false,"written":1}],"requirements":[],"sizes":[0],"stages":[{"axes":[[1,[0,[1,0]]]],"results":[1],"values":[1]}],"tensors":[{"name":"X","shape":[[0,[1,0]]],"type":"float32"},{"name":"Y","shape":[[0,[1,0]]],"type":"float32"}],"variables":["N","i"]}','e0f64de396f6b3781f9b037d90d66c7f','# The error function.
def erf(float32(N) X) -> (Y) {
  Y(i) = float32(erf(x)) where x = float32(X(i))
}
','erf',1.79868381851499080665e+09);
INSERT INTO "programs" VALUES(23,'9c74c00562ceda6d26beab26ae4949d1','exp','{"expressions":[["load","float32",0,[0,[1,1]]],["call","float32","exp",0]],"format":1,"name":"exp","parameters":[{"name":"X","read":0,"scalar":false},{"name":"Y","scalar":false,"written":1}],"requirements":[],"sizes":[0],"stages":[{"axes":[[1,[0,[1,0]]]],"results":[1],"values":[1]}],"tensors":[{"name":"X","shape":[[0,[1,0]]],"type":"float32"},{"name":"Y","shape":[[0,[1,0]]],"type":"float32"}],"variables":["N","i"]}','daefe05759bd85cac45f46d283a55027','# e to the power x.
def exp(float32(N) X) -> (Y) {
  Y(i) = float32(exp(x)) where x = float32(X(i))
}
','exp',1.79868381867998695369e+09);
INSERT INTO "programs" VALUES(24,'84afceea24c25b1264cbfc3f00e67519','floor','{"expressions":[["load","float32",0,[0,[1,1]]],["call","float32","floor",0]],"format":1,"name":"floor","parameters":[{"name":"X","read":0,"scalar":false},{"name":"Y","scalar":false,"written":1}],"requirements":[],"sizes":[0],"stages":[{"axes":[[1,[0,[1,0]]]],"results":[1],"values":[1]}],"tensors":[{"name":"X","shape":[[0,[1,0]]],"type":"float32"},{"name":"Y","shape":[[0,[1,0]]],"type":"float32"}],"variables":["N","i"]}','13c0485fd454b809c29fee3eaaea4b56','# Rounds down.
def floor(float32(N) X) -> (Y) {
  Y(i) = float32(floor(x)) where x = float32(X(i))
}
','floor',1.79868381889298105239e+09);
INSERT INTO "programs" VALUES(25,'505125e64ffa3d22c029a25e16b86324','gelu','{"expressions":[["constant","float32","0.5"],["load","float32",0,[0,[1,1]]],["mul","float32",0,1],["constant","float32","1"],["constant","float32","0.7071067690849304"],["mul","float32",1,4],["call","float32","erf",5],["add","float32",3,6],["mul","float32",2,7]],"format":1,"name":"gelu","parameters":[{"name":"X","read":0,"scalar":false},{"name":"Y","scalar":false,"written":1}],"requirements":[],"sizes":[0],"stages":[{"axes":[[1,[0,[1,0]]]],"results":[1],"values":[8]}],"tensors":[{"name":"X","shape":[[0,[1,0]]],"type":"float32"},{"name":"Y","shape":[[0,[1,0]]],"type":"float32"}],"variables":["N","i"]}','55080ae06c7446362f726028aa2ae4c0','# x times the normal distribution function.
def gelu(float32(N) X) -> (Y) {
  Y(i) = float32(0.5 * x * (1 + erf(x * 0.7071067811865476))) where x = float32(X(i))
}
','gelu',1.79868381930999755857e+09);
INSERT INTO "programs" VALUES(26,'08373096086fe54d7eae1641d515cc05','gelu_tanh','{"expressions":[["load","float32",0,[0,[1,1]]],["constant","float32","1.5957691669464111"],["constant","float32","0.07135481387376785"],["mul","float32",2,0],["mul","float32",3,0],["add","float32",1,4],["mul","float32",0,5],["call","float32","sigmoid",6],["mul","float32",0,7]],"format":1,"name":"gelu_tanh","parameters":[{"name":"X","read":0,"scalar":false},{"name":"Y","scalar":false,"written":1}],"requirements":[],"sizes":[0],"stages":[{"axes":[[1,[0,[1,0]]]],"results":[1],"values":[8]}],"tensors":[{"name":"X","shape":[[0,[1,0]]],"type":"float32"},{"name":"Y","shape":[[0,[1,0]]],"type":"float32"}],"variables":["N","i"]}','9d74bde5f7e0e8d5c2a05479230e37e7','# GELU''s approximation by tanh.
def gelu_tanh(float32(N) X) -> (Y) {
  Y(i) = float32(x * sigmoid(x * (1.5957691216057308 + 0.07135481627260025 * x * x))) where x = float32(X(i))
}
','gelu_tanh',1.79868381976398825647e+09);
INSERT INTO "programs" VALUES(27,'12a4bbde590f464ba151ea3d5f97e019','identity','{"expressions":[["load","float32",0,[0,[1,1]]]],"format":1,"name":"identity","parameters":[{"name":"X","read":0,"scalar":false},{"name":"Y","scalar":false,"written":1}],"requirements":[],"sizes":[0],"stages":[{"axes":[[1,[0,[1,0]]]],"results":[1],"values":[0]}],"tensors":[{"name":"X","shape":[[0,[1,0]]],"type":"float32"},{"name":"Y","shape":[[0,[1,0]]],"type":"float32"}],"variables":["N","i"]}','a7cbea9eca9e8708c504e7226124a2aa','# A copy.
def identity(float32(N) X) -> (Y) {
  Y(i) = float32(x) where x = float32(X(i))
}
','identity',1.79868382008702015883e+09);
INSERT INTO "programs" VALUES(28,'f3bbca680bb2445fce44efaad17d315b','layernorm','{"expressions":[["load","float32",0,[0,[1,2]],[0,[1,3]]],["constant","float32","0"],["argument","float32",0],["argument","float32",1],["add","float32",2,3],["load","float32",3,[0,[1,4]]],["index","int64",[0,[1,1]]],["cast","float32",6],["div","float32",5,7],["load","float32",0,[0,[1,5]],[0,[1,6]]],["load","float32",4,[0,[1,5]]],["sub","float32",9,10],["mul","float32",11,11],["load","float32",5,[0,[1,7]]],["div","float32",13,7],["constant","float32","9.999999747378752e-06"],["add","float32",14,15],["call","float32","rsqrt",16],["load","float32",0,[0,[1,8]],[0,[1,9]]],["load","float32",4,[0,[1,8]]],["sub","float32",18,19],["load","float32",6,[0,[1,8]]],["mul","float32",20,21],["load","float32",1,[0,[1,9]]],["mul","float32",22,23],["load","float32",2,[0,[1,9]]],["add","float32",24,25]],"format":1,"name":"layernorm","parameters":[{"name":"X","read":0,"scalar":false},{"name":"scale","read":1,"scalar":false},{"name":"shift","read":2,"scalar":false},{"name":"Y","scalar":false,"written":7}],"requirements":[],"sizes":[0,1],"stages":[{"axes":[[2,[0,[1,0]]]],"identities":[1],"merge":[4],"reduced":[[3,[0,[1,1]]]],"results":[3],"step":[4],"values":[0]},{"axes":[[4,[0,[1,0]]]],"results":[4],"values":[8]},{"axes":[[5,[0,[1,0]]]],"identities":[1],"merge":[4],"reduced":[[6,[0,[1,1]]]],"results":[5],"step":[4],"values":[12]},{"axes":[[7,[0,[1,0]]]],"results":[6],"values":[17]},{"axes":[[8,[0,[1,0]]],[9,[0,[1,1]]]],"results":[7],"values":[26]}],"tensors":[{"name":"X","shape":[[0,[1,0]],[0,[1,1]]],"type":"float32"},{"name":"scale","shape":[[0,[1,1]]],"type":"float32"},{"name":"shift","shape":[[0,[1,1]]],"type":"float32"},{"name":"sum","shape":[[0,[1,0]]],"type":"float32"},{"name":"mean","shape":[[0,[1,0]]],"type":"float32"},{"name":"squares","shape":[[0,[1,0]]],"type":"float32"},{"name":"rstd","shape":[[0,[1,0]]],"type":"float32"},{"name":"Y","shape":[[0,[1,0]],[0,[1,1]]],"type":"float32"}],"variables":["R","C","r","c","r","r","c","r","r","c"]}','1994c085bf086da2e0c1eedfa53d5dc3','# Gives each row a mean of 0 and a variance of 1, then scales and shifts it.
# The variance is taken of centered values, so a large mean does not cancel it away.
def layernorm(float32(R,C) X, float32(C) scale, float32(C) shift) -> (Y) {
  sum(r) +=! float32(X(r,c))
  mean(r) = sum(r) / C
  squares(r) +=! centered * centered where centered = X(r,c) - mean(r)
  rstd(r) = rsqrt(squares(r) / C + 1e-05)
  Y(r,c) = float32((X(r,c) - mean(r)) * rstd(r) * scale(c) + shift(c))
}
','layernorm',1798683820.23198);
INSERT INTO "programs" VALUES(29,'b78ab5637db1900ee6a4a3ffae771429','linear','{"expressions":[["load","float32",0,[0,[1,3]],[0,[1,5]]],["load","float32",1,[0,[1,4]],[0,[1,5]]],["mul","float32",0,1],["constant","float32","0"],["argument","float32",0],["argument","float32",1],["add","float32",4,5],["load","float32",3,[0,[1,6]],[0,[1,7]]],["load","float32",2,[0,[1,7]]],["add","float32",7,8]],"format":1,"name":"linear","parameters":[{"name":"X","read":0,"scalar":false},{"name":"W","read":1,"scalar":false},{"name":"bias","read":2,"scalar":false},{"name":"Y","scalar":false,"written":4}],"requirements":[],"sizes":[0,1,2],"stages":[{"axes":[[3,[0,[1,0]]],[4,[0,[1,2]]]],"identities":[3],"merge":[6],"reduced":[[5,[0,[1,1]]]],"results":[3],"step":[6],"values":[2]},{"axes":[[6,[0,[1,0]]],[7,[0,[1,2]]]],"results":[4],"values":[9]}],"tensors":[{"name":"X","shape":[[0,[1,0]],[0,[1,1]]],"type":"float32"},{"name":"W","shape":[[0,[1,2]],[0,[1,1]]],"type":"float32"},{"name":"bias","shape":[[0,[1,2]]],"type":"float32"},{"name":"product","shape":[[0,[1,0]],[0,[1,2]]],"type":"float32"},{"name":"Y","shape":[[0,[1,0]],[0,[1,2]]],"type":"float32"}],"variables":["M","K","N","m","n","k","m","n"]}','94462faaece201958abfa95129a57510','# A linear layer with a bias and an activation.
def linear(float32(M,K) X, float32(N,K) W, float32(N) bias) -> (Y) {
  product(m,n) +=! float32(X(m,k)) * float32(W(n,k))
  Y(m,n) = float32(x) where x = product(m,n) + bias(n)
}
','linear',1.79868382034998393055e+09);
INSERT INTO "programs" VALUES(30,'e7ef4b5554d3485061aa7fe3ceac6e11','log','{"expressions":[["load","float32",0,[0,[1,1]]],["call","float32","log",0]],"format":1,"name":"log","parameters":[{"name":"X","read":0,"scalar":false},{"name":"Y","scalar":false,"written":1}],"requirements":[],"sizes":[0],"stages":[{"axes":[[1,[0,[1,0]]]],"results":[1],"values":[1]}],"tensors":[{"name":"X","shape":[[0,[1,0]]],"type":"float32"},{"name":"Y","shape":[[0,[1,0]]],"type":"float32"}],"variables":["N","i"]}','8585057cd284d5ed14762a425808d04a','# The natural logarithm.
def log(float32(N) X) -> (Y) {
  Y(i) = float32(log(x)) where x = float32(X(i))
}
','log',1.79868382046798753731e+09);
INSERT INTO "programs" VALUES(31,'18674686b97aa75574fc86a8431cc356','matmul','{"expressions":[["load","float32",0,[0,[1,3]],[0,[1,5]]],["load","float32",1,[0,[1,5]],[0,[1,4]]],["mul","float32",0,1],["constant","float32","0"],["argument","float32",0],["argument","float32",1],["add","float32",4,5]],"format":1,"name":"matmul","parameters":[{"name":"A","read":0,"scalar":false},{"name":"B","read":1,"scalar":false},{"name":"C","scalar":false,"written":2}],"requirements":[],"sizes":[0,1,2],"stages":[{"axes":[[3,[0,[1,0]]],[4,[0,[1,2]]]],"identities":[3],"merge":[6],"reduced":[[5,[0,[1,1]]]],"results":[2],"step":[6],"values":[2]}],"tensors":[{"name":"A","shape":[[0,[1,0]],[0,[1,1]]],"type":"float32"},{"name":"B","shape":[[0,[1,1]],[0,[1,2]]],"type":"float32"},{"name":"C","shape":[[0,[1,0]],[0,[1,2]]],"type":"float32"}],"variables":["M","K","N","m","n","k"]}','a703724f43d5fd84c109835bb9759c9c','# The matrix product.
def matmul(float32(M,K) A, float32(K,N) B) -> (C) {
  C(m,n) +=! float32(a * b) where a = float32(A(m,k)), b = float32(B(k,n))
}
','matmul',1.79868382678100919725e+09);
INSERT INTO "programs" VALUES(32,'3d313a47b66f0284b1f10fdf6bb847c4','matmul_transposed','{"expressions":[["load","float32",0,[0,[1,3]],[0,[1,5]]],["load","float32",1,[0,[1,4]],[0,[1,5]]],["mul","float32",0,1],["constant","float32","0"],["argument","float32",0],["argument","float32",1],["add","float32",4,5]],"format":1,"name":"matmul_transposed","parameters":[{"name":"A","read":0,"scalar":false},{"name":"B","read":1,"scalar":false},{"name":"C","scalar":false,"written":2}],"requirements":[],"sizes":[0,1,2],"stages":[{"axes":[[3,[0,[1,0]]],[4,[0,[1,2]]]],"identities":[3],"merge":[6],"reduced":[[5,[0,[1,1]]]],"results":[2],"step":[6],"values":[2]}],"tensors":[{"name":"A","shape":[[0,[1,0]],[0,[1,1]]],"type":"float32"},{"name":"B","shape":[[0,[1,2]],[0,[1,1]]],"type":"float32"},{"name":"C","shape":[[0,[1,0]],[0,[1,2]]],"type":"float32"}],"variables":["M","K","N","m","n","k"]}','285afed8bc54a42cef8019eedbbab334','# The product of A and the transpose of B.
def matmul_transposed(float32(M,K) A, float32(N,K) B) -> (C) {
  C(m,n) +=! float32(a * b) where a = float32(A(m,k)), b = float32(B(n,k))
}
','matmul_transposed',1.79868382072499704356e+09);
INSERT INTO "programs" VALUES(33,'01779472695ff55694a2954640354983','max_pool2d','{"expressions":[["load","float32",0,[0,[1,4]],[0,[1,5]],[0,[2,6],[1,8]],[0,[2,7],[1,9]]],["constant","float32","-inf"],["argument","float32",0],["argument","float32",1],["max","float32",2,3]],"format":1,"name":"max_pool2d","parameters":[{"name":"X","read":0,"scalar":false},{"name":"Y","scalar":false,"written":1}],"requirements":[],"sizes":[0,1,2,3],"stages":[{"axes":[[4,[0,[1,0]]],[5,[0,[1,1]]],[6,[0,[1,"quotient",[0,[1,2]],[2]]]],[7,[0,[1,"quotient",[0,[1,3]],[2]]]]],"identities":[1],"merge":[4],"reduced":[[8,[2]],[9,[2]]],"results":[1],"step":[4],"values":[0]}],"tensors":[{"name":"X","shape":[[0,[1,0]],[0,[1,1]],[0,[1,2]],[0,[1,3]]],"type":"float32"},{"name":"Y","shape":[[0,[1,0]],[0,[1,1]],[0,[1,"quotient",[0,[1,2]],[2]]],[0,[1,"quotient",[0,[1,3]],[2]]]],"type":"float32"}],"variables":["N","C","H","W","n","c","y","x","ky","kx"]}','399bf9ae182b4b5d2db09aa1782a2429','# The maximum of each window of NCHW images.
# Every window holds a cell of the image. Padding is minus infinity, or the type''s lowest value.
def max_pool2d(float32(N,C,H,W) X) -> (Y) {
  Y(n,c,y,x) max=! inside ? X(n,c,row,column) : float32(-1.0 / 0)
    where overhang_h = min(0 + 0 * (2 - 1), 2 - 1),
          overhang_w = min(0 + 0 * (2 - 1), 2 - 1),
          y in 0 : (0 + H + overhang_h - 2) / 2 + 1,
          x in 0 : (0 + W + overhang_w - 2) / 2 + 1,
          ky in 0:2, row = y * 2 + ky - 0,
          kx in 0:2, column = x * 2 + kx - 0,
          inside = row >= 0 && row < H && column >= 0 && column < W
}
','max_pool2d',1.798683820867985487e+09);
INSERT INTO "programs" VALUES(34,'955ed16fe700abaa1825d8c38e6fe854','maximum','{"expressions":[["load","float32",0,[0,[1,1]]],["load","float32",1,[0,[1,1]]],["max","float32",0,1]],"format":1,"name":"maximum","parameters":[{"name":"A","read":0,"scalar":false},{"name":"B","read":1,"scalar":false},{"name":"C","scalar":false,"written":2}],"requirements":[],"sizes":[0],"stages":[{"axes":[[1,[0,[1,0]]]],"results":[2],"values":[2]}],"tensors":[{"name":"A","shape":[[0,[1,0]]],"type":"float32"},{"name":"B","shape":[[0,[1,0]]],"type":"float32"},{"name":"C","shape":[[0,[1,0]]],"type":"float32"}],"variables":["N","i"]}','4685ad0ee67bbcaf63d9afbee1ff43d9','# The larger of a and b, or NaN if either is.
def maximum(float32(N) A, float32(N) B) -> (C) {
  C(i) = float32(max(a, b)) where a = A(i), b = B(i)
}
','maximum',1.79868382099001264569e+09);
INSERT INTO "programs" VALUES(35,'c3b8982d8cb964ce705589e22e35244c','minimum','{"expressions":[["load","float32",0,[0,[1,1]]],["load","float32",1,[0,[1,1]]],["min","float32",0,1]],"format":1,"name":"minimum","parameters":[{"name":"A","read":0,"scalar":false},{"name":"B","read":1,"scalar":false},{"name":"C","scalar":false,"written":2}],"requirements":[],"sizes":[0],"stages":[{"axes":[[1,[0,[1,0]]]],"results":[2],"values":[2]}],"tensors":[{"name":"A","shape":[[0,[1,0]]],"type":"float32"},{"name":"B","shape":[[0,[1,0]]],"type":"float32"},{"name":"C","shape":[[0,[1,0]]],"type":"float32"}],"variables":["N","i"]}','af1859d141b54a431f9a5b392580b3eb','# The smaller of a and b, or NaN if either is.
def minimum(float32(N) A, float32(N) B) -> (C) {
  C(i) = float32(min(a, b)) where a = A(i), b = B(i)
}
','minimum',1.79868382111698842055e+09);
INSERT INTO "programs" VALUES(36,'a77ef03463b50a8e45d89b71f369ba4c','mul','{"expressions":[["load","float32",0,[0,[1,1]]],["load","float32",1,[0,[1,1]]],["mul","float32",0,1]],"format":1,"name":"mul","parameters":[{"name":"A","read":0,"scalar":false},{"name":"B","read":1,"scalar":false},{"name":"C","scalar":false,"written":2}],"requirements":[],"sizes":[0],"stages":[{"axes":[[1,[0,[1,0]]]],"results":[2],"values":[2]}],"tensors":[{"name":"A","shape":[[0,[1,0]]],"type":"float32"},{"name":"B","shape":[[0,[1,0]]],"type":"float32"},{"name":"C","shape":[[0,[1,0]]],"type":"float32"}],"variables":["N","i"]}','21831cc11a3007814a190d8b2bd79509','# a times b.
def mul(float32(N) A, float32(N) B) -> (C) {
  C(i) = float32(a * b) where a = A(i), b = B(i)
}
','mul',1.79868382127200651166e+09);
INSERT INTO "programs" VALUES(37,'f95b84e2757a5cdab46002c038526f75','neg','{"expressions":[["load","float32",0,[0,[1,1]]],["neg","float32",0]],"format":1,"name":"neg","parameters":[{"name":"X","read":0,"scalar":false},{"name":"Y","scalar":false,"written":1}],"requirements":[],"sizes":[0],"stages":[{"axes":[[1,[0,[1,0]]]],"results":[1],"values":[1]}],"tensors":[{"name":"X","shape":[[0,[1,0]]],"type":"float32"},{"name":"Y","shape":[[0,[1,0]]],"type":"float32"}],"variables":["N","i"]}','8da286def9bfc0994f38ae50c62b8dea','# The negative.
def neg(float32(N) X) -> (Y) {
  Y(i) = float32(-x) where x = float32(X(i))
}
','neg',1.79868382143000221252e+09);
INSERT INTO "programs" VALUES(38,'60233217330a11006f02d2c9b06edfcc','pow','{"expressions":[["load","float32",0,[0,[1,1]]],["load","float32",1,[0,[1,1]]],["call","float32","pow",0,1]],"format":1,"name":"pow","parameters":[{"name":"A","read":0,"scalar":false},{"name":"B","read":1,"scalar":false},{"name":"C","scalar":false,"written":2}],"requirements":[],"sizes":[0],"stages":[{"axes":[[1,[0,[1,0]]]],"results":[2],"values":[2]}],"tensors":[{"name":"A","shape":[[0,[1,0]]],"type":"float32"},{"name":"B","shape":[[0,[1,0]]],"type":"float32"},{"name":"C","shape":[[0,[1,0]]],"type":"float32"}],"variables":["N","i"]}','b9f804ac81d58468a244582a3d631205','# a to the power b.
def pow(float32(N) A, float32(N) B) -> (C) {
  C(i) = float32(pow(a, b)) where a = A(i), b = B(i)
}
','pow',1.79868382173698091505e+09);
INSERT INTO "programs" VALUES(39,'92fe051976f1c108d57d825d850093a8','relu','{"expressions":[["load","float32",0,[0,[1,1]]],["constant","float32","0"],["max","float32",0,1]],"format":1,"name":"relu","parameters":[{"name":"X","read":0,"scalar":false},{"name":"Y","scalar":false,"written":1}],"requirements":[],"sizes":[0],"stages":[{"axes":[[1,[0,[1,0]]]],"results":[1],"values":[2]}],"tensors":[{"name":"X","shape":[[0,[1,0]]],"type":"float32"},{"name":"Y","shape":[[0,[1,0]]],"type":"float32"}],"variables":["N","i"]}','74cecef574d2ee545d0082f1800bf0fb','# The larger of x and 0.
def relu(float32(N) X) -> (Y) {
  Y(i) = float32(max(x, float32(0))) where x = float32(X(i))
}
','relu',1.79868382197298860552e+09);
INSERT INTO "programs" VALUES(40,'ce4bb46a7746771f6beab7913ea8956f','rms_norm','{"expressions":[["load","float32",0,[0,[1,2]],[0,[1,3]]],["mul","float32",0,0],["constant","float32","0"],["argument","float32",0],["argument","float32",1],["add","float32",3,4],["load","float32",2,[0,[1,4]]],["index","int64",[0,[1,1]]],["cast","float32",7],["div","float32",6,8],["constant","float32","9.999999747378752e-06"],["add","float32",9,10],["call","float32","rsqrt",11],["load","float32",0,[0,[1,5]],[0,[1,6]]],["load","float32",3,[0,[1,5]]],["mul","float32",13,14],["load","float32",1,[0,[1,6]]],["mul","float32",15,16]],"format":1,"name":"rms_norm","parameters":[{"name":"X","read":0,"scalar":false},{"name":"scale","read":1,"scalar":false},{"name":"Y","scalar":false,"written":4}],"requirements":[],"sizes":[0,1],"stages":[{"axes":[[2,[0,[1,0]]]],"identities":[2],"merge":[5],"reduced":[[3,[0,[1,1]]]],"results":[2],"step":[5],"values":[1]},{"axes":[[4,[0,[1,0]]]],"results":[3],"values":[12]},{"axes":[[5,[0,[1,0]]],[6,[0,[1,1]]]],"results":[4],"values":[17]}],"tensors":[{"name":"X","shape":[[0,[1,0]],[0,[1,1]]],"type":"float32"},{"name":"scale","shape":[[0,[1,1]]],"type":"float32"},{"name":"squares","shape":[[0,[1,0]]],"type":"float32"},{"name":"gain","shape":[[0,[1,0]]],"type":"float32"},{"name":"Y","shape":[[0,[1,0]],[0,[1,1]]],"type":"float32"}],"variables":["R","C","r","c","r","r","c"]}','019b3e23e7b4bd50746d092f6f2e25c6','# Divides each row by its root mean square, then scales it.
def rms_norm(float32(R,C) X, float32(C) scale) -> (Y) {
  squares(r) +=! x * x where x = float32(X(r,c))
  gain(r) = rsqrt(squares(r) / C + 1e-05)
  Y(r,c) = float32(X(r,c) * gain(r) * scale(c))
}
','rms_norm',1.79868382238899922375e+09);
INSERT INTO "programs" VALUES(41,'a61aa52c082f10c47d8f20692d213b46','round','{"expressions":[["load","float32",0,[0,[1,1]]],["call","float32","rint",0]],"format":1,"name":"round","parameters":[{"name":"X","read":0,"scalar":false},{"name":"Y","scalar":false,"written":1}],"requirements":[],"sizes":[0],"stages":[{"axes":[[1,[0,[1,0]]]],"results":[1],"values":[1]}],"tensors":[{"name":"X","shape":[[0,[1,0]]],"type":"float32"},{"name":"Y","shape":[[0,[1,0]]],"type":"float32"}],"variables":["N","i"]}','117c17d9dbe3a56f31bc3e592725db69','# Rounds to the nearest whole number, and halves to even.
def round(float32(N) X) -> (Y) {
  Y(i) = float32(rint(x)) where x = float32(X(i))
}
','round',1.79868382265300893779e+09);
INSERT INTO "programs" VALUES(42,'f30882ad7b4dca12d75fbf52fa3e1b81','rsqrt','{"expressions":[["load","float32",0,[0,[1,1]]],["call","float32","rsqrt",0]],"format":1,"name":"rsqrt","parameters":[{"name":"X","read":0,"scalar":false},{"name":"Y","scalar":false,"written":1}],"requirements":[],"sizes":[0],"stages":[{"axes":[[1,[0,[1,0]]]],"results":[1],"values":[1]}],"tensors":[{"name":"X","shape":[[0,[1,0]]],"type":"float32"},{"name":"Y","shape":[[0,[1,0]]],"type":"float32"}],"variables":["N","i"]}','d9f6db42cba14bc69d8e73210d3db534','# 1 over the square root.
def rsqrt(float32(N) X) -> (Y) {
  Y(i) = float32(rsqrt(x)) where x = float32(X(i))
}
','rsqrt',1.79868382277298426629e+09);
INSERT INTO "programs" VALUES(43,'c642cd4a2e21b7953577210ef001c4a9','sigmoid','{"expressions":[["load","float32",0,[0,[1,1]]],["call","float32","sigmoid",0]],"format":1,"name":"sigmoid","parameters":[{"name":"X","read":0,"scalar":false},{"name":"Y","scalar":false,"written":1}],"requirements":[],"sizes":[0],"stages":[{"axes":[[1,[0,[1,0]]]],"results":[1],"values":[1]}],"tensors":[{"name":"X","shape":[[0,[1,0]]],"type":"float32"},{"name":"Y","shape":[[0,[1,0]]],"type":"float32"}],"variables":["N","i"]}','0b256cb6f91a8c8b664fd1840d7ebcf0','# The logistic function.
def sigmoid(float32(N) X) -> (Y) {
  Y(i) = float32(sigmoid(x)) where x = float32(X(i))
}
','sigmoid',1.79868382297600054738e+09);
INSERT INTO "programs" VALUES(44,'54fab419daedd9337e147e88fb0e3e71','sign','{"expressions":[["load","float32",0,[0,[1,1]]],["call","float32","sign",0]],"format":1,"name":"sign","parameters":[{"name":"X","read":0,"scalar":false},{"name":"Y","scalar":false,"written":1}],"requirements":[],"sizes":[0],"stages":[{"axes":[[1,[0,[1,0]]]],"results":[1],"values":[1]}],"tensors":[{"name":"X","shape":[[0,[1,0]]],"type":"float32"},{"name":"Y","shape":[[0,[1,0]]],"type":"float32"}],"variables":["N","i"]}','675f7bc9d63b3487088ede4d87b070bb','# -1, 0 or 1.
def sign(float32(N) X) -> (Y) {
  Y(i) = float32(sign(x)) where x = float32(X(i))
}
','sign',1.79868382318899488452e+09);
INSERT INTO "programs" VALUES(45,'f0e9ab62971557b8c58f79723cc796bf','silu','{"expressions":[["load","float32",0,[0,[1,1]]],["call","float32","sigmoid",0],["mul","float32",0,1]],"format":1,"name":"silu","parameters":[{"name":"X","read":0,"scalar":false},{"name":"Y","scalar":false,"written":1}],"requirements":[],"sizes":[0],"stages":[{"axes":[[1,[0,[1,0]]]],"results":[1],"values":[2]}],"tensors":[{"name":"X","shape":[[0,[1,0]]],"type":"float32"},{"name":"Y","shape":[[0,[1,0]]],"type":"float32"}],"variables":["N","i"]}','301b511f8f64e3520b508d23049a5c7f','# x times its sigmoid.
def silu(float32(N) X) -> (Y) {
  Y(i) = float32(x * sigmoid(x)) where x = float32(X(i))
}
','silu',1.79868382333898401258e+09);
INSERT INTO "programs" VALUES(46,'65dee669e33b66f0cc89dc044a3b27dd','sin','{"expressions":[["load","float32",0,[0,[1,1]]],["call","float32","sin",0]],"format":1,"name":"sin","parameters":[{"name":"X","read":0,"scalar":false},{"name":"Y","scalar":false,"written":1}],"requirements":[],"sizes":[0],"stages":[{"axes":[[1,[0,[1,0]]]],"results":[1],"values":[1]}],"tensors":[{"name":"X","shape":[[0,[1,0]]],"type":"float32"},{"name":"Y","shape":[[0,[1,0]]],"type":"float32"}],"variables":["N","i"]}','0e534febb82cfd259db7d0ebbff132c6','# The sine.
def sin(float32(N) X) -> (Y) {
  Y(i) = float32(sin(x)) where x = float32(X(i))
}
','sin',1798683823.466);
INSERT INTO "programs" VALUES(47,'924f7644dbcf6bf0677adcfbb30ece97','softmax','{"expressions":[["load","float32",0,[0,[1,2]],[0,[1,3]]],["constant","float32","-inf"],["argument","float32",0],["argument","float32",1],["max","float32",2,3],["load","float32",0,[0,[1,4]],[0,[1,5]]],["load","float32",1,[0,[1,4]]],["sub","float32",5,6],["call","float32","exp",7],["load","float32",2,[0,[1,6]],[0,[1,7]]],["constant","float32","0"],["add","float32",2,3],["load","float32",2,[0,[1,8]],[0,[1,9]]],["load","float32",3,[0,[1,8]]],["div","float32",12,13]],"format":1,"name":"softmax","parameters":[{"name":"X","read":0,"scalar":false},{"name":"Y","scalar":false,"written":4}],"requirements":[],"sizes":[0,1],"stages":[{"axes":[[2,[0,[1,0]]]],"identities":[1],"merge":[4],"reduced":[[3,[0,[1,1]]]],"results":[1],"step":[4],"values":[0]},{"axes":[[4,[0,[1,0]]],[5,[0,[1,1]]]],"results":[2],"values":[8]},{"axes":[[6,[0,[1,0]]]],"identities":[10],"merge":[11],"reduced":[[7,[0,[1,1]]]],"results":[3],"step":[11],"values":[9]},{"axes":[[8,[0,[1,0]]],[9,[0,[1,1]]]],"results":[4],"values":[14]}],"tensors":[{"name":"X","shape":[[0,[1,0]],[0,[1,1]]],"type":"float32"},{"name":"peak","shape":[[0,[1,0]]],"type":"float32"},{"name":"E","shape":[[0,[1,0]],[0,[1,1]]],"type":"float32"},{"name":"sum","shape":[[0,[1,0]]],"type":"float32"},{"name":"Y","shape":[[0,[1,0]],[0,[1,1]]],"type":"float32"}],"variables":["R","C","r","c","r","c","r","c","r","c"]}','1b938b30b1c0fea3b67f105d89a689bd','# Turns each row into probabilities.
# Subtracting the row''s maximum keeps `exp` from overflowing.
def softmax(float32(R,C) X) -> (Y) {
  peak(r) max=! float32(X(r,c))
  E(r,c) = exp(X(r,c) - peak(r))
  sum(r) +=! E(r,c)
  Y(r,c) = float32(E(r,c) / sum(r))
}
','softmax',1.7986838235990107059e+09);
INSERT INTO "programs" VALUES(48,'ad2c296200ffc16bcf0b28d6e695200f','sqrt','{"expressions":[["load","float32",0,[0,[1,1]]],["call","float32","sqrt",0]],"format":1,"name":"sqrt","parameters":[{"name":"X","read":0,"scalar":false},{"name":"Y","scalar":false,"written":1}],"requirements":[],"sizes":[0],"stages":[{"axes":[[1,[0,[1,0]]]],"results":[1],"values":[1]}],"tensors":[{"name":"X","shape":[[0,[1,0]]],"type":"float32"},{"name":"Y","shape":[[0,[1,0]]],"type":"float32"}],"variables":["N","i"]}','fbb8324cdfb41f1dd53f2360f57b162c','# The square root.
def sqrt(float32(N) X) -> (Y) {
  Y(i) = float32(sqrt(x)) where x = float32(X(i))
}
','sqrt',1.79868382372401499746e+09);
INSERT INTO "programs" VALUES(49,'8b5b953611b8400ff17ffcb47f93e02c','sub','{"expressions":[["load","float32",0,[0,[1,1]]],["load","float32",1,[0,[1,1]]],["sub","float32",0,1]],"format":1,"name":"sub","parameters":[{"name":"A","read":0,"scalar":false},{"name":"B","read":1,"scalar":false},{"name":"C","scalar":false,"written":2}],"requirements":[],"sizes":[0],"stages":[{"axes":[[1,[0,[1,0]]]],"results":[2],"values":[2]}],"tensors":[{"name":"A","shape":[[0,[1,0]]],"type":"float32"},{"name":"B","shape":[[0,[1,0]]],"type":"float32"},{"name":"C","shape":[[0,[1,0]]],"type":"float32"}],"variables":["N","i"]}','439036ab8ab3f32310eeff2ddd1e5865','# a minus b.
def sub(float32(N) A, float32(N) B) -> (C) {
  C(i) = float32(a - b) where a = A(i), b = B(i)
}
','sub',1.79868382385501408577e+09);
INSERT INTO "programs" VALUES(50,'687f43357c5c24122f95fb52911ccbfd','sum','{"expressions":[["load","float32",0,[0,[1,2]],[0,[1,3]]],["constant","float32","0"],["argument","float32",0],["argument","float32",1],["add","float32",2,3]],"format":1,"name":"sum","parameters":[{"name":"X","read":0,"scalar":false},{"name":"Y","scalar":false,"written":1}],"requirements":[],"sizes":[0,1],"stages":[{"axes":[[2,[0,[1,0]]]],"identities":[1],"merge":[4],"reduced":[[3,[0,[1,1]]]],"results":[1],"step":[4],"values":[0]}],"tensors":[{"name":"X","shape":[[0,[1,0]],[0,[1,1]]],"type":"float32"},{"name":"Y","shape":[[0,[1,0]]],"type":"float32"}],"variables":["R","C","r","c"]}','dc46265e4c42c4ffd39ca784d1d8e23c','# The sum of each row.
def sum(float32(R,C) X) -> (Y) {
  Y(r) +=! float32(X(r,c))
}
','sum',1.79868382410301113133e+09);
INSERT INTO "programs" VALUES(51,'e505efb2cda17e78e24519e5c4ac9bf1','tanh','{"expressions":[["load","float32",0,[0,[1,1]]],["call","float32","tanh",0]],"format":1,"name":"tanh","parameters":[{"name":"X","read":0,"scalar":false},{"name":"Y","scalar":false,"written":1}],"requirements":[],"sizes":[0],"stages":[{"axes":[[1,[0,[1,0]]]],"results":[1],"values":[1]}],"tensors":[{"name":"X","shape":[[0,[1,0]]],"type":"float32"},{"name":"Y","shape":[[0,[1,0]]],"type":"float32"}],"variables":["N","i"]}','f549466f22ce45a699833f7eb0aea7f7','# The hyperbolic tangent.
def tanh(float32(N) X) -> (Y) {
  Y(i) = float32(tanh(x)) where x = float32(X(i))
}
','tanh',1.79868382430900478367e+09);
INSERT INTO "programs" VALUES(52,'0b7087a024acd58a448385bd76fc9ee7','transpose','{"expressions":[["load","float32",0,[0,[1,3]],[0,[1,2]]]],"format":1,"name":"transpose","parameters":[{"name":"X","read":0,"scalar":false},{"name":"Y","scalar":false,"written":1}],"requirements":[],"sizes":[0,1],"stages":[{"axes":[[2,[0,[1,1]]],[3,[0,[1,0]]]],"results":[1],"values":[0]}],"tensors":[{"name":"X","shape":[[0,[1,0]],[0,[1,1]]],"type":"float32"},{"name":"Y","shape":[[0,[1,1]],[0,[1,0]]],"type":"float32"}],"variables":["R","C","c","r"]}','0062f929db86992cc5cdc0941a672ab8','# Swaps the rows and the columns of a matrix.
def transpose(float32(R,C) X) -> (Y) {
  Y(c,r) = X(r,c)
}
','transpose',1.79868382457398033147e+09);
INSERT INTO "programs" VALUES(53,'461da962d48d2afef5cf1208e93843c5','trunc','{"expressions":[["load","float32",0,[0,[1,1]]],["call","float32","trunc",0]],"format":1,"name":"trunc","parameters":[{"name":"X","read":0,"scalar":false},{"name":"Y","scalar":false,"written":1}],"requirements":[],"sizes":[0],"stages":[{"axes":[[1,[0,[1,0]]]],"results":[1],"values":[1]}],"tensors":[{"name":"X","shape":[[0,[1,0]]],"type":"float32"},{"name":"Y","shape":[[0,[1,0]]],"type":"float32"}],"variables":["N","i"]}','763d5c1a408c878c28e9479a853461e6','# Rounds toward zero.
def trunc(float32(N) X) -> (Y) {
  Y(i) = float32(trunc(x)) where x = float32(X(i))
}
','trunc',1.79868382483601856229e+09);
INSERT INTO "programs" VALUES(54,'62b69d37b03091734733cf53758cb30b','attention','{"expressions":[["load","float16",0,[0,[1,5]],[0,[1,6]],[0,[1,8]]],["cast","float32",0],["load","float16",1,[0,[1,5]],[0,[1,7]],[0,[1,8]]],["cast","float32",2],["mul","float32",1,3],["constant","float32","0"],["argument","float32",0],["argument","float32",1],["add","float32",6,7],["nonnegative","bool",[0,[1,10],[-1,11]]],["load","float32",3,[0,[1,9]],[0,[1,10]],[0,[1,11]]],["index","int64",[0,[1,2]]],["cast","float32",11],["call","float32","rsqrt",12],["mul","float32",10,13],["constant","float32","-inf"],["select","float32",9,14,15],["load","float32",4,[0,[1,12]],[0,[1,13]],[0,[1,14]]],["max","float32",6,7],["load","float32",4,[0,[1,15]],[0,[1,16]],[0,[1,17]]],["load","float32",5,[0,[1,15]],[0,[1,16]]],["sub","float32",19,20],["call","float32","exp",21],["load","float32",6,[0,[1,18]],[0,[1,19]],[0,[1,20]]],["load","float32",6,[0,[1,21]],[0,[1,22]],[0,[1,24]]],["load","float16",2,[0,[1,21]],[0,[1,24]],[0,[1,23]]],["cast","float32",25],["mul","float32",24,26],["load","float32",8,[0,[1,25]],[0,[1,26]],[0,[1,27]]],["load","float32",7,[0,[1,25]],[0,[1,26]]],["div","float32",28,29],["cast","float16",30]],"format":1,"name":"attention","parameters":[{"name":"Q","read":0,"scalar":false},{"name":"K","read":1,"scalar":false},{"name":"V","read":2,"scalar":false},{"name":"Y","scalar":false,"written":9}],"requirements":[],"sizes":[0,1,2,3,4],"stages":[{"axes":[[5,[0,[1,0]]],[6,[0,[1,1]]],[7,[0,[1,3]]]],"identities":[5],"merge":[8],"reduced":[[8,[0,[1,2]]]],"results":[3],"step":[8],"values":[4]},{"axes":[[9,[0,[1,0]]],[10,[0,[1,1]]],[11,[0,[1,3]]]],"results":[4],"values":[16]},{"axes":[[12,[0,[1,0]]],[13,[0,[1,1]]]],"identities":[15],"merge":[18],"reduced":[[14,[0,[1,3]]]],"results":[5],"step":[18],"values":[17]},{"axes":[[15,[0,[1,0]]],[16,[0,[1,1]]],[17,[0,[1,3]]]],"results":[6],"values":[22]},{"axes":[[18,[0,[1,0]]],[19,[0,[1,1]]]],"identities":[5],"merge":[8],"reduced":[[20,[0,[1,3]]]],"results":[7],"step":[8],"values":[23]},{"axes":[[21,[0,[1,0]]],[22,[0,[1,1]]],[23,[0,[1,4]]]],"identities":[5],"merge":[8],"reduced":[[24,[0,[1,3]]]],"results":[8],"step":[8],"values":[27]},{"axes":[[25,[0,[1,0]]],[26,[0,[1,1]]],[27,[0,[1,4]]]],"results":[9],"values":[31]}],"tensors":[{"name":"Q","shape":[[0,[1,0]],[0,[1,1]],[0,[1,2]]],"type":"float16"},{"name":"K","shape":[[0,[1,0]],[0,[1,3]],[0,[1,2]]],"type":"float16"},{"name":"V","shape":[[0,[1,0]],[0,[1,3]],[0,[1,4]]],"type":"float16"},{"name":"dot","shape":[[0,[1,0]],[0,[1,1]],[0,[1,3]]],"type":"float32"},{"name":"score","shape":[[0,[1,0]],[0,[1,1]],[0,[1,3]]],"type":"float32"},{"name":"peak","shape":[[0,[1,0]],[0,[1,1]]],"type":"float32"},{"name":"weight","shape":[[0,[1,0]],[0,[1,1]],[0,[1,3]]],"type":"float32"},{"name":"sum","shape":[[0,[1,0]],[0,[1,1]]],"type":"float32"},{"name":"mixture","shape":[[0,[1,0]],[0,[1,1]],[0,[1,4]]],"type":"float32"},{"name":"Y","shape":[[0,[1,0]],[0,[1,1]],[0,[1,4]]],"type":"float16"}],"variables":["G","L","D","S","E","g","l","s","d","g","l","s","g","l","s","g","l","s","g","l","s","g","l","e","s","g","l","e"]}','ccedfa820c396e96ebe9360fb54b87ea','# Scaled dot-product attention of L queries over S keys, in each of G heads.
def attention(float16(G,L,D) Q, float16(G,S,D) K, float16(G,S,E) V) -> (Y) {
  dot(g,l,s) +=! float32(Q(g,l,d)) * K(g,s,d)
  score(g,l,s) = 1 * s <= l ? dot(g,l,s) * rsqrt(float32(D)) : -1.0 / 0
  peak(g,l) max=! score(g,l,s)
  weight(g,l,s) = exp(score(g,l,s) - peak(g,l))
  sum(g,l) +=! weight(g,l,s)
  mixture(g,l,e) +=! weight(g,l,s) * V(g,s,e)
  Y(g,l,e) = float16(mixture(g,l,e) / sum(g,l))
}
','attention',1.79868382510401153559e+09);
INSERT INTO "programs" VALUES(55,'02f753437b87a48d0ef9ff91d457c30f','avg_pool2d','{"expressions":[["nonnegative","bool",[-1,[3,6],[1,8]]],["nonnegative","bool",[0,[1,2],[-3,6],[-1,8]]],["and","bool",0,1],["nonnegative","bool",[-1,[3,7],[1,9]]],["and","bool",2,3],["nonnegative","bool",[0,[1,3],[-3,7],[-1,9]]],["and","bool",4,5],["load","float32",0,[0,[1,4]],[0,[1,5]],[-1,[3,6],[1,8]],[-1,[3,7],[1,9]]],["constant","float32","0"],["select","float32",6,7,8],["argument","float32",0],["argument","float32",1],["add","float32",10,11],["load","float32",1,[0,[1,10]],[0,[1,11]],[0,[1,12]],[0,[1,13]]],["index","int32",[0,[1,12]]],["constant","int32",3],["mul","int32",14,15],["constant","int32",1],["sub","int32",16,17],["add","int32",18,15],["index","int32",[0,[1,2]]],["sub","int32",17,17],["mul","int32",21,17],["add","int32",20,22],["min","int32",19,23],["neg","int32",21],["mul","int32",25,17],["max","int32",18,26],["sub","int32",24,27],["cast","float32",28],["index","int32",[0,[1,13]]],["mul","int32",30,15],["sub","int32",31,17],["add","int32",32,15],["index","int32",[0,[1,3]]],["add","int32",34,22],["min","int32",33,35],["max","int32",32,26],["sub","int32",36,37],["cast","float32",38],["mul","float32",29,39],["div","float32",13,40]],"format":1,"name":"avg_pool2d","parameters":[{"name":"X","read":0,"scalar":false},{"name":"Y","scalar":false,"written":2}],"requirements":[{"message":"`y` is used as a value, and does not fit in an int32: cast it to int64","slack":[2147483647,[-1,"quotient",[0,[1,2]],[3]]]},{"message":"`H` is used as a value, and does not fit in an int32: cast it to int64","slack":[2147483647,[-1,2]]},{"message":"`x` is used as a value, and does not fit in an int32: cast it to int64","slack":[2147483647,[-1,"quotient",[0,[1,3]],[3]]]},{"message":"`W` is used as a value, and does not fit in an int32: cast it to int64","slack":[2147483647,[-1,3]]}],"sizes":[0,1,2,3],"stages":[{"axes":[[4,[0,[1,0]]],[5,[0,[1,1]]],[6,[1,[1,"quotient",[0,[1,2]],[3]]]],[7,[1,[1,"quotient",[0,[1,3]],[3]]]]],"identities":[8],"merge":[12],"reduced":[[8,[3]],[9,[3]]],"results":[1],"step":[12],"values":[9]},{"axes":[[10,[0,[1,0]]],[11,[0,[1,1]]],[12,[1,[1,"quotient",[0,[1,2]],[3]]]],[13,[1,[1,"quotient",[0,[1,3]],[3]]]]],"results":[2],"values":[41]}],"tensors":[{"name":"X","shape":[[0,[1,0]],[0,[1,1]],[0,[1,2]],[0,[1,3]]],"type":"float32"},{"name":"sum","shape":[[0,[1,0]],[0,[1,1]],[1,[1,"quotient",[0,[1,2]],[3]]],[1,[1,"quotient",[0,[1,3]],[3]]]],"type":"float32"},{"name":"Y","shape":[[0,[1,0]],[0,[1,1]],[1,[1,"quotient",[0,[1,2]],[3]]],[1,[1,"quotient",[0,[1,3]],[3]]]],"type":"float32"}],"variables":["N","C","H","W","n","c","y","x","ky","kx","n","c","y","x"]}','5adaa927337ac05d2ebc8cd2a6422eca','# The mean of each window of NCHW images.
# Every window holds a cell of the image. What hangs over the padding is never counted.
def avg_pool2d(float32(N,C,H,W) X) -> (Y) {
  sum(n,c,y,x) +=! inside ? float32(X(n,c,row,column)) : 0
    where overhang_h = min(1 + 1 * (3 - 1), 3 - 1),
          overhang_w = min(1 + 1 * (3 - 1), 3 - 1),
          y in 0 : (1 + H + overhang_h - 3) / 3 + 1,
          x in 0 : (1 + W + overhang_w - 3) / 3 + 1,
          ky in 0:3, row = y * 3 + ky - 1,
          kx in 0:3, column = x * 3 + kx - 1,
          inside = row >= 0 && row < H && column >= 0 && column < W
  Y(n,c,y,x) = float32(sum(n,c,y,x) / (float32(rows) * columns))
    where counted = 1 - 1,
          top = y * 3 - 1, left = x * 3 - 1,
          bottom = min(top + 3, H + counted * 1),
          right = min(left + 3, W + counted * 1),
          rows = bottom - max(top, -counted * 1),
          columns = right - max(left, -counted * 1)
}
','avg_pool2d',1.79868382547198390965e+09);
INSERT INTO "programs" VALUES(56,'1a15758c00f9125b371fda6c7207e2a6','conv2d','{"expressions":[["nonnegative","bool",[-1,[1,9]]],["nonnegative","bool",[0,[1,2],[-1,9]]],["and","bool",0,1],["nonnegative","bool",[-1,[1,10]]],["and","bool",2,3],["nonnegative","bool",[0,[1,3],[-1,10]]],["and","bool",4,5],["load","int8",0,[0,[1,7]],[0,[1,8]],[-1,[1,9]],[-1,[1,10]]],["constant","int8",0],["select","int8",6,7,8],["load","int8",2,[0,[1,11]],[0,[1,17]],[0,[2,13],[2,15]],[0,[2,14],[2,16]]],["cast","int32",10],["load","int8",1,[0,[1,12]],[0,[1,17]],[0,[1,15]],[0,[1,16]]],["cast","int32",12],["mul","int32",11,13],["constant","int32",0],["argument","int32",0],["argument","int32",1],["add","int32",16,17]],"format":1,"name":"conv2d","parameters":[{"name":"X","read":0,"scalar":false},{"name":"filters","read":1,"scalar":false},{"name":"Y","scalar":false,"written":3}],"requirements":[],"sizes":[0,1,2,3,4,5,6],"stages":[{"axes":[[7,[0,[1,0]]],[8,[0,[1,1]]],[9,[2,[1,2]]],[10,[2,[1,3]]]],"results":[2],"values":[9]},{"axes":[[11,[0,[1,0]]],[12,[0,[1,4]]],[13,[0,[1,"max",[0],[2,[-1,5],[1,"quotient",[1,[1,2]],[2]]]]]],[14,[0,[1,"max",[0],[2,[-1,6],[1,"quotient",[1,[1,3]],[2]]]]]]],"identities":[15],"merge":[18],"reduced":[[17,[0,[1,1]]],[15,[0,[1,5]]],[16,[0,[1,6]]]],"results":[3],"step":[18],"values":[14]}],"tensors":[{"name":"X","shape":[[0,[1,0]],[0,[1,1]],[0,[1,2]],[0,[1,3]]],"type":"int8"},{"name":"filters","shape":[[0,[1,4]],[0,[1,1]],[0,[1,5]],[0,[1,6]]],"type":"int8"},{"name":"padded","shape":[[0,[1,0]],[0,[1,1]],[2,[1,2]],[2,[1,3]]],"type":"int8"},{"name":"Y","shape":[[0,[1,0]],[0,[1,4]],[0,[1,"max",[0],[2,[-1,5],[1,"quotient",[1,[1,2]],[2]]]]],[0,[1,"max",[0],[2,[-1,6],[1,"quotient",[1,[1,3]],[2]]]]]],"type":"int32"}],"variables":["N","C","H","W","F","KH","KW","n","c","y","x","n","f","y","x","ky","kx","c"]}','b7da7f6171f9cd0086350893678df462','# Convolves NCHW images with F filters.
def conv2d(int8(N,C,H,W) X, int8(F,C,KH,KW) filters) -> (Y) {
  padded(n,c,y,x) = y >= 0 && y < H && x >= 0 && x < W ? X(n,c,y,x) : int8(0)
    where y in -1 : H + 1, x in -1 : W + 1
  Y(n,f,y,x) +=! int32(int32(padded(n,c,row,column)) * int32(filters(f,c,ky,kx)))
    where row = y * 2 + ky * 2 - 1,
          column = x * 2 + kx * 2 - 1
}
','conv2d',1.79868382577200222019e+09);
INSERT INTO "programs" VALUES(57,'2a23415074fc42c574c18e2724fc60a0','linear','{"expressions":[["load","bfloat16",0,[0,[1,3]],[0,[1,5]]],["cast","float32",0],["load","bfloat16",1,[0,[1,4]],[0,[1,5]]],["cast","float32",2],["mul","float32",1,3],["constant","float32","0"],["argument","float32",0],["argument","float32",1],["add","float32",6,7],["constant","float32","0.5"],["load","float32",3,[0,[1,6]],[0,[1,7]]],["load","bfloat16",2,[0,[1,7]]],["cast","float32",11],["add","float32",10,12],["mul","float32",9,13],["constant","float32","1"],["constant","float32","0.7071067690849304"],["mul","float32",13,16],["call","float32","erf",17],["add","float32",15,18],["mul","float32",14,19],["cast","bfloat16",20]],"format":1,"name":"linear","parameters":[{"name":"X","read":0,"scalar":false},{"name":"W","read":1,"scalar":false},{"name":"bias","read":2,"scalar":false},{"name":"Y","scalar":false,"written":4}],"requirements":[],"sizes":[0,1,2],"stages":[{"axes":[[3,[0,[1,0]]],[4,[0,[1,2]]]],"identities":[5],"merge":[8],"reduced":[[5,[0,[1,1]]]],"results":[3],"step":[8],"values":[4]},{"axes":[[6,[0,[1,0]]],[7,[0,[1,2]]]],"results":[4],"values":[21]}],"tensors":[{"name":"X","shape":[[0,[1,0]],[0,[1,1]]],"type":"bfloat16"},{"name":"W","shape":[[0,[1,2]],[0,[1,1]]],"type":"bfloat16"},{"name":"bias","shape":[[0,[1,2]]],"type":"bfloat16"},{"name":"product","shape":[[0,[1,0]],[0,[1,2]]],"type":"float32"},{"name":"Y","shape":[[0,[1,0]],[0,[1,2]]],"type":"bfloat16"}],"variables":["M","K","N","m","n","k","m","n"]}','68bceb2a03c4829799060545524e22c9','# A linear layer with a bias and an activation.
def linear(bfloat16(M,K) X, bfloat16(N,K) W, bfloat16(N) bias) -> (Y) {
  product(m,n) +=! float32(X(m,k)) * float32(W(n,k))
  Y(m,n) = bfloat16(0.5 * x * (1 + erf(x * 0.7071067811865476))) where x = product(m,n) + bias(n)
}
','linear',1.79868382606799745559e+09);
INSERT INTO "programs" VALUES(58,'f5b575f690b62c874b4193d63d9553e3','matmul','{"expressions":[["load","float32",0,[0,[1,3]],[0,[1,5]]],["call","float32","tf32",0],["load","float32",1,[0,[1,5]],[0,[1,4]]],["call","float32","tf32",2],["mul","float32",1,3],["constant","float32","0"],["argument","float32",0],["argument","float32",1],["add","float32",6,7]],"format":1,"name":"matmul","parameters":[{"name":"A","read":0,"scalar":false},{"name":"B","read":1,"scalar":false},{"name":"C","scalar":false,"written":2}],"requirements":[],"sizes":[0,1,2],"stages":[{"axes":[[3,[0,[1,0]]],[4,[0,[1,2]]]],"identities":[5],"merge":[8],"reduced":[[5,[0,[1,1]]]],"results":[2],"step":[8],"values":[4]}],"tensors":[{"name":"A","shape":[[0,[1,0]],[0,[1,1]]],"type":"float32"},{"name":"B","shape":[[0,[1,1]],[0,[1,2]]],"type":"float32"},{"name":"C","shape":[[0,[1,0]],[0,[1,2]]],"type":"float32"}],"variables":["M","K","N","m","n","k"]}','e71a460fdc7abd721354add2e16005bd','# The matrix product.
def matmul(float32(M,K) A, float32(K,N) B) -> (C) {
  C(m,n) +=! float32(a * b) where a = tf32(A(m,k)), b = tf32(B(k,n))
}
','matmul',1.79868382641899132723e+09);
INSERT INTO "programs" VALUES(59,'5e915482b4e9a03b8f5acf86f51d38b6','max_pool2d','{"expressions":[["nonnegative","bool",[-1,[1,6],[1,8]]],["nonnegative","bool",[0,[1,2],[-1,6],[-1,8]]],["and","bool",0,1],["nonnegative","bool",[-1,[1,7],[1,9]]],["and","bool",2,3],["nonnegative","bool",[0,[1,3],[-1,7],[-1,9]]],["and","bool",4,5],["load","float32",0,[0,[1,4]],[0,[1,5]],[-1,[1,6],[1,8]],[-1,[1,7],[1,9]]],["constant","float32","-inf"],["select","float32",6,7,8],["argument","float32",0],["argument","float32",1],["max","float32",10,11]],"format":1,"name":"max_pool2d","parameters":[{"name":"X","read":0,"scalar":false},{"name":"Y","scalar":false,"written":1}],"requirements":[],"sizes":[0,1,2,3],"stages":[{"axes":[[4,[0,[1,0]]],[5,[0,[1,1]]],[6,[0,[1,2]]],[7,[0,[1,3]]]],"identities":[8],"merge":[12],"reduced":[[8,[3]],[9,[3]]],"results":[1],"step":[12],"values":[9]}],"tensors":[{"name":"X","shape":[[0,[1,0]],[0,[1,1]],[0,[1,2]],[0,[1,3]]],"type":"float32"},{"name":"Y","shape":[[0,[1,0]],[0,[1,1]],[0,[1,2]],[0,[1,3]]],"type":"float32"}],"variables":["N","C","H","W","n","c","y","x","ky","kx"]}','e87c39432470fcf0fd9171d00ac68300','# The maximum of each window of NCHW images.
# Every window holds a cell of the image. Padding is minus infinity, or the type''s lowest value.
def max_pool2d(float32(N,C,H,W) X) -> (Y) {
  Y(n,c,y,x) max=! inside ? X(n,c,row,column) : float32(-1.0 / 0)
    where overhang_h = min(1 + 0 * (1 - 1), 3 - 1),
          overhang_w = min(1 + 0 * (1 - 1), 3 - 1),
          y in 0 : (1 + H + overhang_h - 3) / 1 + 1,
          x in 0 : (1 + W + overhang_w - 3) / 1 + 1,
          ky in 0:3, row = y * 1 + ky - 1,
          kx in 0:3, column = x * 1 + kx - 1,
          inside = row >= 0 && row < H && column >= 0 && column < W
}
','max_pool2d',1.79868381322401165965e+09);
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
INSERT INTO "runs" VALUES(1,'1d54843350a8f5c97ef057d23e8d415d',1,NULL,3,0.639515402,1,0,'evolutionary','finished','exhausted','0.1.0','',1.79868373955999755857e+09,1.7986837417350008488e+09);
INSERT INTO "runs" VALUES(2,'f5214087a1e471914cf99cf48752badf',2,NULL,3,0.662713143,3,0,'evolutionary','finished','trials','0.1.0','',1.79868373955999755857e+09,1.79868374188100695609e+09);
INSERT INTO "runs" VALUES(3,'bb5856f405ed852299c50e7d7bb240f3',3,NULL,3,3.56471120000000030181e-01,3,0,'evolutionary','finished','trials','0.1.0','',1.79868374009200048448e+09,1.79868374202898454665e+09);
INSERT INTO "runs" VALUES(4,'b48d94b4f655c1ad24ca405e9505e928',4,NULL,3,3.28753335000000035392e-01,2,0,'evolutionary','finished','exhausted','0.1.0','',1.79868374009300613404e+09,1.79868374214598226545e+09);
INSERT INTO "runs" VALUES(5,'e7c177f70399e5c2effb51a3beb1225a',5,NULL,3,0.538027078,3,0,'evolutionary','finished','trials','0.1.0','',1.79868374032000160212e+09,1.79868374229098272327e+09);
INSERT INTO "runs" VALUES(6,'f60331b72eba7ebf22da187598aca85c',6,NULL,3,0.546580633,2,0,'evolutionary','finished','exhausted','0.1.0','',1.79868374032100725177e+09,1.79868374244101190571e+09);
INSERT INTO "runs" VALUES(7,'eff34794d912d6aaf6d32c16c5844f2f',7,NULL,3,0.188245536,2,0,'evolutionary','finished','exhausted','0.1.0','',1.79868374073701810843e+09,1.79868374092599296563e+09);
INSERT INTO "runs" VALUES(8,'1dba61ed03865e57c67eea15a0bd0a85',8,NULL,3,0.672914983,3,0,'evolutionary','finished','trials','0.1.0','',1.79868374093198776244e+09,1.79868374160601353643e+09);
INSERT INTO "runs" VALUES(9,'7c7518419874f112844a19057314a8bb',9,NULL,1,0.673771853,1,0,'evolutionary','finished','trials','0.1.0','',1.7986837424789919853e+09,1.7986837431520118713e+09);
INSERT INTO "runs" VALUES(10,'1905c37d69a7a224057a6bb41b4995cc',10,NULL,1,0.380895349,1,0,'evolutionary','finished','trials','0.1.0','',1.79868374319099783896e+09,1.79868374357099986083e+09);
INSERT INTO "runs" VALUES(11,'14f12f12367b26a66a4b5fb1321099b1',11,NULL,1,0.384240653,1,0,'evolutionary','finished','trials','0.1.0','',1.79868374360902023314e+09,1.79868374399199938773e+09);
INSERT INTO "runs" VALUES(12,'27e4b0d58be807e03382ed47a58b3bd5',12,NULL,1,1.191120373,1,0,'evolutionary','finished','trials','0.1.0','',1.79868374406301069264e+09,1.79868374525298619272e+09);
INSERT INTO "runs" VALUES(13,'a3a5989c5741408ea87c371b3ee63bde',13,NULL,1,0.45865776,1,0,'evolutionary','finished','trials','0.1.0','',1.79868379813799405099e+09,1.79868379859101915358e+09);
INSERT INTO "runs" VALUES(14,'7f965dea6962ddd7b461a0f728661bbc',14,NULL,1,0.750362685,1,0,'evolutionary','finished','trials','0.1.0','',1.79868379878200578686e+09,1.79868381372000575068e+09);
INSERT INTO "runs" VALUES(15,'e7913fe883bdceae304176f31cecab27',15,NULL,1,0.891558997,1,0,'evolutionary','finished','trials','0.1.0','',1.79868379878200578686e+09,1.79868381401298332213e+09);
INSERT INTO "runs" VALUES(16,'626623d0b786894113f0a265da8a72a0',16,NULL,1,0.925881095,1,0,'evolutionary','finished','trials','0.1.0','',1.79868379943301820757e+09,1.79868381432201409342e+09);
INSERT INTO "runs" VALUES(17,'5dcb759bdb2dd6011723d88f6a9949dc',17,NULL,1,1.010068366,1,0,'evolutionary','finished','trials','0.1.0','',1.79868379943398380279e+09,1.79868381472100615503e+09);
INSERT INTO "runs" VALUES(18,'42b593a58dac4ba686f530c31cdf2b32',18,NULL,1,0.939065702,1,0,'evolutionary','finished','trials','0.1.0','',1.79868380008998513227e+09,1.79868381508901858329e+09);
INSERT INTO "runs" VALUES(19,'c1bcd1afb3a2ea0698c930345d414736',19,NULL,1,0.926500307,1,0,'evolutionary','finished','trials','0.1.0','',1.79868380009099102022e+09,1.79868381542500543595e+09);
INSERT INTO "runs" VALUES(20,'e9eda316f77c06e10f513da7bb1d9549',20,NULL,1,0.888319664,1,0,'evolutionary','finished','trials','0.1.0','',1.79868380071701860429e+09,1.79868381574900293353e+09);
INSERT INTO "runs" VALUES(21,'a1905d932545c651659bbd0902095cec',21,NULL,1,0.905931722,1,0,'evolutionary','finished','trials','0.1.0','',1.79868380071701860429e+09,1.79868381608901309973e+09);
INSERT INTO "runs" VALUES(22,'b46150615aa8a0ffcef4d56ac50e7f1a',22,NULL,1,8.2728943199999993574e-01,1,0,'evolutionary','finished','trials','0.1.0','',1.79868380130498552323e+09,1.79868381640999317168e+09);
INSERT INTO "runs" VALUES(23,'27bedf8e7301f0873a55d91df184f6a4',23,NULL,1,9.78709329999999932958e-01,1,0,'evolutionary','finished','trials','0.1.0','',1.79868380130498552323e+09,1.79868381687199020389e+09);
INSERT INTO "runs" VALUES(24,'2058485ddd26c61c1deee6d0b02b12b3',24,NULL,1,9.44188564000000063458e-01,1,0,'evolutionary','finished','trials','0.1.0','',1.79868380184700632096e+09,1.79868381726901078229e+09);
INSERT INTO "runs" VALUES(25,'8f0dd9858596ba8ec1ca4be6c2c45371',25,NULL,1,0.954464242,1,0,'evolutionary','finished','trials','0.1.0','',1.79868380184801220891e+09,1.7986838176680028439e+09);
INSERT INTO "runs" VALUES(26,'2ace3bf05bd94cc4d87d99be0e903e80',26,NULL,1,0.842128444,1,0,'evolutionary','finished','trials','0.1.0','',1.79868380243300199513e+09,1.79868381789801573752e+09);
INSERT INTO "runs" VALUES(27,'1744b2dd036eef2b5dc52d62851be222',27,NULL,1,0.929269028,1,0,'evolutionary','finished','trials','0.1.0','',1.79868380243601942063e+09,1.79868381822000145912e+09);
INSERT INTO "runs" VALUES(28,'a813e0fb6af7013e0ed486c16da8b0a6',28,NULL,1,0.837320435,1,0,'evolutionary','finished','trials','0.1.0','',1.79868380308099699025e+09,1.79868381850601887698e+09);
INSERT INTO "runs" VALUES(29,'e930049f049ffe3853a599afc3345b71',29,NULL,1,0.715169146,1,0,'evolutionary','finished','trials','0.1.0','',1.7986838030820026398e+09,1.79868381867399215702e+09);
INSERT INTO "runs" VALUES(30,'14cdb829d4098c87720506af4cb5ac33',30,NULL,1,7.53930496000000061052e-01,1,0,'evolutionary','finished','trials','0.1.0','',1.79868380365500307085e+09,1.79868381888300323491e+09);
INSERT INTO "runs" VALUES(31,'55718d361bda8eac2bac30471957e0c4',31,NULL,1,0.944059737,1,0,'evolutionary','finished','trials','0.1.0','',1.79868380365500307085e+09,1.79868381929201340673e+09);
INSERT INTO "runs" VALUES(32,'b794949165182ebf4090d175d602149a',32,NULL,1,9.80585349999999911219e-01,1,0,'evolutionary','finished','trials','0.1.0','',1.79868380423299217222e+09,1.79868381975300455086e+09);
INSERT INTO "runs" VALUES(33,'382f1c1c30bb47520d06e8244bf2c751',33,NULL,1,8.47472886999999897028e-01,1,0,'evolutionary','finished','trials','0.1.0','',1.79868380423299217222e+09,1.79868382007599616045e+09);
INSERT INTO "runs" VALUES(34,'6a4b900d832f19169cb011722c41fb5a',34,NULL,1,6.80816750999999942273e-01,1,0,'evolutionary','finished','trials','0.1.0','',1.798683804796980381e+09,1.7986838202259852886e+09);
INSERT INTO "runs" VALUES(35,'3e65881190d2b883c05e4a7dfa30d28c',35,NULL,1,6.48036635999999943713e-01,1,0,'evolutionary','finished','trials','0.1.0','',1.798683804796980381e+09,1.79868382034398913388e+09);
INSERT INTO "runs" VALUES(36,'84eafebe817eaccb15c7eda1cf611777',36,NULL,1,0.754821394,1,0,'evolutionary','finished','trials','0.1.0','',1.79868380536499166484e+09,1.79868382046199297907e+09);
INSERT INTO "runs" VALUES(37,'48737a63542914d68d40f29a731433af',37,NULL,1,0.749750073,1,0,'evolutionary','finished','trials','0.1.0','',1.79868380536499166484e+09,1.79868382058402013776e+09);
INSERT INTO "runs" VALUES(38,'7aafb922474009fd6301e280bf4d8d1d',38,NULL,1,0.705003965,1,0,'evolutionary','finished','trials','0.1.0','',1.79868380602099299427e+09,1.79868382071900224689e+09);
INSERT INTO "runs" VALUES(39,'ae51566f980258bed1259cb1bee5c070',39,NULL,1,7.12108165000000070676e-01,1,0,'evolutionary','finished','trials','0.1.0','',1.79868380602099299427e+09,1.79868382086199069024e+09);
INSERT INTO "runs" VALUES(40,'bdd81a90cf99ea426bad92e4b9fffd99',40,NULL,1,0.698955229,1,0,'evolutionary','finished','trials','0.1.0','',1.798683806625013113e+09,1.79868382098498344424e+09);
INSERT INTO "runs" VALUES(41,'826cebb2903e9f403ed6fbeec0edb573',41,NULL,1,0.683079163,1,0,'evolutionary','finished','trials','0.1.0','',1.798683806625013113e+09,1.79868382110600471494e+09);
INSERT INTO "runs" VALUES(42,'5897ebc94119ea9c198614cef66b7c9a',42,NULL,1,0.707956691,1,0,'evolutionary','finished','trials','0.1.0','',1.79868380721998071675e+09,1.7986838212660119533e+09);
INSERT INTO "runs" VALUES(43,'4f48e94cf8bf4e1c822bc798b04029c0',43,NULL,1,0.695538963,1,0,'evolutionary','finished','trials','0.1.0','',1.79868380721998071675e+09,1.79868382141499519345e+09);
INSERT INTO "runs" VALUES(44,'1349ef574e0bba8abddc14be3b592330',44,NULL,1,0.849329079,1,0,'evolutionary','finished','trials','0.1.0','',1.79868380780098724358e+09,1.79868382172700309751e+09);
INSERT INTO "runs" VALUES(45,'1d596781092817b7bf1167c605c797a0',45,NULL,1,0.783631293,1,0,'evolutionary','finished','trials','0.1.0','',1.79868380780098724358e+09,1.79868382196200489995e+09);
INSERT INTO "runs" VALUES(46,'4fb7bf21d65fa4385de0d5934565dcff',46,NULL,1,0.986795225,1,0,'evolutionary','finished','trials','0.1.0','',1.79868380837700510025e+09,1.79868382238099288944e+09);
INSERT INTO "runs" VALUES(47,'6af07870f03b3f4739eb6948955c8418',47,NULL,1,8.35270659999999942613e-01,1,0,'evolutionary','finished','trials','0.1.0','',1.79868380837801098825e+09,1.79868382264701414112e+09);
INSERT INTO "runs" VALUES(48,'eb3c3beaf1aa31ff8503293f52999863',48,NULL,1,0.694895026,1,0,'evolutionary','finished','trials','0.1.0','',1.79868380898899126048e+09,1.79868382276799535749e+09);
INSERT INTO "runs" VALUES(49,'b2939b73fd283895dcd393465fafbeed',49,NULL,1,7.80652029999999941267e-01,1,0,'evolutionary','finished','trials','0.1.0','',1.79868380898899126048e+09,1798683822.969);
INSERT INTO "runs" VALUES(50,'956edbe1006d5ff378c58e85483cc88d',50,NULL,1,7.92991520000000060797e-01,1,0,'evolutionary','finished','trials','0.1.0','',1.79868380960101795196e+09,1.79868382317700529092e+09);
INSERT INTO "runs" VALUES(51,'09d8407f1958797e60105ffa676c7f62',51,NULL,1,7.34200460999999915401e-01,1,0,'evolutionary','finished','trials','0.1.0','',1.79868380960198354719e+09,1.79868382333198332783e+09);
INSERT INTO "runs" VALUES(52,'b5142528777bff5203987eda9c0bb814',52,NULL,1,0.65724459,1,0,'evolutionary','finished','trials','0.1.0','',1.79868381021698713301e+09,1.79868382346000528328e+09);
INSERT INTO "runs" VALUES(53,'45f4b36b9f1e6d09f8b3f2d5efc8637a',53,NULL,1,0.650877592,1,0,'evolutionary','finished','trials','0.1.0','',1.79868381021698713301e+09,1.79868382359301590914e+09);
INSERT INTO "runs" VALUES(54,'1bc06d8f40d80188541aa829b2291995',54,NULL,1,0.441412785,1,0,'evolutionary','finished','trials','0.1.0','',1.79868381077300906181e+09,1.79868382371798014645e+09);
INSERT INTO "runs" VALUES(55,'6ab7bdfe4ee3724dd2c4f2d829ce0545',55,NULL,1,0.437132044,1,0,'evolutionary','finished','trials','0.1.0','',1.7986838107740149498e+09,1.79868382384499597551e+09);
INSERT INTO "runs" VALUES(56,'d14726ab6cdec7996be2d4e51683dac6',56,NULL,1,0.566467438,1,0,'evolutionary','finished','trials','0.1.0','',1.79868381111301922801e+09,1.79868382409299325946e+09);
INSERT INTO "runs" VALUES(57,'20629620cfc0adf9234d2519b6d47f49',57,NULL,1,5.26537599999999939015e-01,1,0,'evolutionary','finished','trials','0.1.0','',1.79868381111398482324e+09,1.79868382430099844936e+09);
INSERT INTO "runs" VALUES(58,'9e44c99e24ec0b6be6e5cd373dca1e17',58,NULL,1,6.42602206000000064634e-01,1,0,'evolutionary','finished','trials','0.1.0','',1.79868381146099567415e+09,1.79868382455800771718e+09);
INSERT INTO "runs" VALUES(59,'771e0f4eec9d0019afd0241d4a2463d7',59,NULL,1,0.628145021,1,0,'evolutionary','finished','trials','0.1.0','',1.79868381146099567415e+09,1.79868382482499480252e+09);
INSERT INTO "runs" VALUES(60,'d6f15335a7a4a0f5210bc2719a2a8d6b',60,NULL,1,0.648566602,1,0,'evolutionary','finished','trials','0.1.0','',1.79868381187700629234e+09,1.79868382509399366377e+09);
INSERT INTO "runs" VALUES(61,'a7be783b1d83b051345541124017a458',61,NULL,1,0.749529927,1,0,'evolutionary','finished','trials','0.1.0','',1.79868381187700629234e+09,1.79868382545898866653e+09);
INSERT INTO "runs" VALUES(62,'3019ed739af68f1f488caddea2d97fc9',62,NULL,1,7.23759886000000074446e-01,1,0,'evolutionary','finished','trials','0.1.0','',1.79868381229301691056e+09,1.79868382575699543952e+09);
INSERT INTO "runs" VALUES(63,'c41eeea0c8caa83a50ac0d2e5ad4ae07',63,NULL,1,0.718615063,1,0,'evolutionary','finished','trials','0.1.0','',1.79868381229599428173e+09,1.79868382605299043652e+09);
INSERT INTO "runs" VALUES(64,'d8b6376968fecb0a7879dc20a8d5c5f9',64,NULL,1,0.79366432,1,0,'evolutionary','finished','trials','0.1.0','',1.79868381275099062919e+09,1.7986838264090135097e+09);
INSERT INTO "runs" VALUES(65,'6c3909fe0c63bac7130e4d970b46e01e',65,NULL,1,0.693070481,1,0,'evolutionary','finished','trials','0.1.0','',1.79868381275501394269e+09,1.79868382665801644325e+09);
INSERT INTO "runs" VALUES(66,'8d64415a04a5a6ab2531d6ecef5ebeb5',66,NULL,1,0.365657094,1,0,'evolutionary','finished','trials','0.1.0','',1.79868381322300577166e+09,1.79868381359001255036e+09);
INSERT INTO "runs" VALUES(67,'21c3f3d8fd75168895a3a3bbfbf81563',67,NULL,NULL,1.439637176,1,0,'evolutionary','paused','','0.1.0','',1.79868382677501440045e+09,1.7986838282199873924e+09);
INSERT INTO "runs" VALUES(68,'c8ceaa216056b9d41c5ef9c6e895ceea',68,NULL,NULL,1.397391008,1,0,'evolutionary','paused','','0.1.0','',1.79868382677698588375e+09,1.79868382817601251601e+09);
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
INSERT INTO "trials" VALUES(1,'64a817892331de1a1a6eed2e1e4f7cb0',2,2,1,'ok',1,0,0.0,3.62789876183539726213e-08,NULL,NULL,NULL,NULL,NULL,4.77416625470782118867e-01,1.05219929999999985831e-02,1.79868373992100954051e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','9159513cf6f6e08d8f3bab718f730c97','','schedule 1
C: reorder m n
C: split n by 16 into n.block n
C: reorder n.block m n
C: split k by 4 into k.panel k
C: split n by 8 into n.tile n
C: split m by 4 into m.tile m
C: reorder k.panel m.tile n.tile k m n
C: unroll k
C: unroll m
C: vectorize n
','794b21ba90bdbf8204da341fb61c11be','{"C.pack_panels":0,"C.panel_stays":0,"C.tile_rows":4,"C.tile_vectors":2}','[3.878617357503542e-08,3.641787224139937e-08,3.627898761835397e-08,3.711532740794486e-08,3.7479550178147266e-08,3.6266509257177125e-08,3.626147820410532e-08,3.6266190441656395e-08,3.770784071951839e-08,3.6386161387631976e-08,3.624600662227559e-08,3.627415730337079e-08,3.724931079512478e-08,3.701352106380601e-08,3.62407284032867e-08,3.623679060665362e-08,3.6954705221582056e-08,3.624289568013008e-08,3.636981733835895e-08,3.62102851323829e-08,3.709349313828439e-08,3.626306613746801e-08,3.627526561990064e-08,3.6264156418906665e-08,3.7191869741804464e-08]');
INSERT INTO "trials" VALUES(2,'fe0862990ae70b1168816755f759b539',2,2,2,'ok',0,0,0.0,3.70134386512262161805e-08,3.53489622186775055744e-08,1.02024452943942334215e+00,1,NULL,NULL,4.31441472756273924904e-01,0.007573859,1.79868373994100546838e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','6b1e5458151b9d69995444b17268530f','','schedule 1
C: reorder m n
C: split n by 16 into n.block n
C: reorder n.block m n
C: split k by 4 into k.panel k
C: split n by 16 into n.tile n
C: split m by 2 into m.tile m
C: reorder k.panel m.tile n.tile k m n
C: unroll k
C: unroll m
C: vectorize n
','11e2aa5564237e2ebd7040ce6ce6f6bb','{"C.pack_panels":0,"C.tile_vectors":4}','[3.937795365909612e-08,3.759267572356763e-08,3.7902560054133304e-08]');
INSERT INTO "trials" VALUES(3,'1b705fbe39763600147b7ce96226bcda',2,2,3,'ok',1,0,1.79868374188100695609e+09,3.35056829323261279058e-08,3.76579367966759566616e-08,9.17658577294213073649e-01,1,1.0,1.10189440629628698786e+00,4.77416625470782118867e-01,8.22697500000000095377e-03,1.79868373997898554797e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','fa4c2c343812643f4d2878f51a7e83d9','','schedule 1
C: reorder m n
C: split n by 16 into n.block n
C: reorder n.block m n
C: split k by 4 into k.panel k
C: split n by 4 into n.tile n
C: split m by 8 into m.tile m
C: reorder k.panel m.tile n.tile k m n
C: unroll k
C: unroll m
C: vectorize n
','0cf5c62cc70ac66c084f0c9e434f8426','{"C.tile_vectors":1}','[3.348842083562397e-08,3.428584823521533e-08,3.338402989680118e-08,3.351784343181439e-08,3.353715434891905e-08,3.348785968207123e-08,3.4092726542093633e-08,3.349352243283786e-08,3.352282546806444e-08,3.348979249773725e-08]');
INSERT INTO "trials" VALUES(4,'e8a02da431261c696f1b4623be636c00',1,1,1,'ok',1,0,1.7986837417350008488e+09,1.07678573396669351213e-08,NULL,NULL,NULL,9.35460182240818061139e-01,1.0,4.33928144103950641508e-01,0.007842548,1.79868374008198237418e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','98be5f50c4e85a5ad01c3dcb85915c4c','','schedule 1
C: reorder m n
C: split n by 16 into n.block n
C: reorder n.block m n
C: split k by 4 into k.panel k
C: split n by 16 into n.tile n
C: split m by 2 into m.tile m
C: reorder k.panel m.tile n.tile k m n
C: unroll k
C: unroll m
C: vectorize n
','11e2aa5564237e2ebd7040ce6ce6f6bb','{}','[1.0769875005260721e-08,1.0751884719769094e-08,1.1624350855311966e-08,1.1014600067420694e-08,1.0823018207051514e-08,1.077040131607429e-08,1.0759542478028605e-08,1.0977297425248277e-08,1.0741168851127358e-08,1.0738668098818476e-08,1.0749157019823457e-08,1.0993529038707527e-08,1.101028989809043e-08,1.0766231764382053e-08,1.0762133413720339e-08,1.1021405740483647e-08,1.0767857339666935e-08,1.0766509814900558e-08,1.0764009862081587e-08,1.094819327685866e-08,1.0758889862053864e-08,1.073902331436195e-08,1.0911543294064584e-08,1.0967352995733629e-08,1.0766977407326169e-08]');
INSERT INTO "trials" VALUES(5,'9334eae25a47f9aa33c51c0163995248',4,4,1,'ok',1,0,1.79868374214598226545e+09,1.05702526435762692079e-08,NULL,NULL,NULL,2.99687353251926802411e-01,1.0,7.18168891562435907083e-01,0.00725595,1.79868374017101812357e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','df15a28b1dc4ecb412ca072b555adcab','','schedule 1
padded: inline
Z: split i by 4 into i.block i
Z: reorder i.block i
Z: split k by 4 into k.panel k
Z: split i by 4 into i.tile i
Z: reorder k.panel i.tile k i
Z: unroll k
Z: vectorize i
Y: split i by 4 into i.step i
Y: vectorize i
Y.1: split i by 4 into i.step i
Y.1: reorder i.step k i
Y.1: vectorize i
Y.1: unroll k
','ab2e3deda850cdc38c235acff693f5e2','{"Y.1.unroll_window":1,"Y.1.vectors":1}','[1.0641638117324619e-08,1.053819795468815e-08,1.0567112431896978e-08,1.1387651372656761e-08,1.0539144793030804e-08,1.0553269747589188e-08,1.057025264357627e-08,1.0882544447498045e-08,1.0540825543306744e-08,1.0571856224306948e-08,1.058771976192238e-08,1.065443091582848e-08,1.055341047113725e-08,1.0811581202444145e-08,1.0840292343287133e-08,1.0529111426682132e-08,1.0539689391945248e-08,1.0536435497470487e-08,1.0869759453792581e-08,1.0565386580288916e-08,1.0522794746906992e-08,1.0538250273592054e-08,1.0751878431496527e-08,1.0773460347496988e-08,1.0576927634910204e-08]');
INSERT INTO "trials" VALUES(6,'2cb12ffd202416363f5198dea682a3dd',4,4,2,'ok',0,0,0.0,2.46196175791203453208e-08,1.78091360313338476395e-08,2.32914182936603,5,NULL,NULL,5.43429963362030088447e-01,0.006762054,1.79868374018501949308e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','1b6ee87a098c98b76f51ec9775ec8cd6','','schedule 1
padded: inline
Z: split i by 4 into i.block i
Z: reorder i.block i
Z: split k by 4 into k.panel k
Z: split i by 4 into i.tile i
Z: reorder k.panel i.tile k i
Z: unroll k
Z: vectorize i
Y: split i by 4 into i.step i
Y: vectorize i
Y.1: reorder i k
','20ee9a7a66d634cda8e7e605d4fcba56','{"Y.1.vectors":0}','[2.4363780359028512e-08]');
INSERT INTO "trials" VALUES(7,'7937c213b29d9e6f0e3a97ad8f4d882c',3,3,1,'ok',1,0,0.0,3.71631342563379213112e-08,NULL,NULL,NULL,NULL,NULL,4.77416625470782118867e-01,1.39846960000000013202e-02,1.79868374024999594686e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','c1b4549162b8eee8f92cef89e8a91074','','schedule 1
C: reorder m n
C: split n by 16 into n.block n
C: reorder n.block m n
C: split k by 4 into k.panel k
C: split n by 8 into n.tile n
C: split m by 4 into m.tile m
C: reorder k.panel m.tile n.tile k m n
C: unroll k
C: unroll m
C: vectorize n
C: layout B
','aad400abb0e19d5745eda0d18df88ea5','{"C.panel_stays":0,"C.tile_rows":4,"C.tile_vectors":2}','[3.9408203553410835e-08,3.6924022698612864e-08,3.7082856404386515e-08,3.707880001483294e-08,3.909354838709678e-08,3.711876465989054e-08,3.716313425633792e-08,3.709643613660857e-08,3.828104017509367e-08,3.6994832140259545e-08,3.720765047538012e-08,3.695981694385534e-08,3.796211701223344e-08,3.736518240139696e-08,3.7601389978701944e-08,3.7772325625117505e-08,3.712166194523135e-08,3.704558446861428e-08,3.711183966807439e-08,3.777443776441772e-08,3.734155554716126e-08,3.709585511575803e-08,3.7126789821203354e-08,3.755073324670504e-08,3.796639255003568e-08]');
INSERT INTO "trials" VALUES(8,'a75fd69d8ede950127e2000b7db1e980',3,3,2,'ok',1,0,1.79868374202898454665e+09,3.45452004660837903296e-08,2.85032027451368e-08,9.27915992109003551213e-01,7,1.0,1.08381473093154245823e+00,4.77416625470782118867e-01,0.011125025,1.79868374029099345207e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','575246e16ee093ceaadf15bfef720d27','','schedule 1
C: reorder m n
C: split n by 16 into n.block n
C: reorder n.block m n
C: split k by 4 into k.panel k
C: split n by 4 into n.tile n
C: split m by 8 into m.tile m
C: reorder k.panel m.tile n.tile k m n
C: unroll k
C: unroll m
C: vectorize n
C: layout B
','a7bfc57ccea46557886d0f8378479a1d','{"C.tile_vectors":1}','[3.5451566645156666e-08,3.4279388825865e-08,3.430329414184349e-08,3.4570252469813394e-08,3.534898192000553e-08,3.4520148462354187e-08,3.430753564154786e-08,3.425067755326084e-08,3.51161078192965e-08,3.4595568353408015e-08]');
INSERT INTO "trials" VALUES(9,'14d90832dd3535e7a47ee001a42f530d',3,3,3,'ok',0,0,0.0,3.87362055316655404836e-08,3.60071268633062698547e-08,1.12131945998392579255e+00,8,NULL,NULL,4.31441472756273924904e-01,0.009697358,1.79868374030998349187e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','b5416eb8fba50c52aab0b8989b36cf6f','','schedule 1
C: reorder m n
C: split n by 16 into n.block n
C: reorder n.block m n
C: split k by 4 into k.panel k
C: split n by 16 into n.tile n
C: split m by 2 into m.tile m
C: reorder k.panel m.tile n.tile k m n
C: unroll k
C: unroll m
C: vectorize n
C: layout B
','949c212dcd376bdd3258a727f6faed48','{"C.tile_vectors":4}','[4.030762202086347e-08,3.854864973800887e-08,4.0423251869555164e-08]');
INSERT INTO "trials" VALUES(10,'b9566238ca9966dd73797455fddf3e0b',6,6,1,'ok',1,0,0.0,1.74316052901409452202e-08,NULL,NULL,NULL,NULL,NULL,0.0,9.35020799999999874252e-03,1.79868374040400838854e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','0eea2d8514ccca375d2498c54de13cbc','','schedule 1
peak: split n by 4 into n.step n
peak: vectorize n
total: split n by 4 into n.step n
total: vectorize n
','e9e74b50b589444abef618ac9977ad37','{"total.vectors":2}','[1.7504329195955876e-08,1.8157135605384306e-08,1.7237421697684974e-08,1.697342020891509e-08,1.766172177337226e-08,1.6696732603320384e-08,1.705059106391505e-08,1.66521168306365e-08,1.7055750753501075e-08,1.8731716468822487e-08,1.7759375117071892e-08,1.7379140101937525e-08,1.7431605290140945e-08,1.694817668386557e-08,1.7798572978103178e-08,1.8784088279789977e-08,1.7384826342581288e-08,1.7867702791975242e-08,1.6996497936283884e-08,1.6930484737235705e-08,1.8202654657501778e-08,1.9113509774655064e-08,1.744579510703364e-08,1.6305629699412083e-08,1.8401767516183208e-08]');
INSERT INTO "trials" VALUES(11,'160682cde2da0a9439dab67980a89ecc',5,5,1,'ok',1,0,0.0,2.03253460069996812263e-08,NULL,NULL,NULL,NULL,NULL,8.66502274745440059788e-01,0.010999916,1.79868374045900702475e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','2996726792912b3d1ae7ea9446e9261e','','schedule 1
Z: split i by 4 into i.block i
Z: reorder i.block i
Z: split k by 4 into k.panel k
Z: split i by 4 into i.tile i
Z: reorder k.panel i.tile k i
Z: unroll k
Z: vectorize i
Y: split i by 4 into i.tile i
Y.1: compute_at Y i.tile
Y.1: split k by 4 into k.step k
Y.1: reorder k.step i
Y.1: unroll i
Y.1: vectorize k
Y: vectorize i
padded: split i by 16 into i.step i
padded: vectorize i
','1f8c717f707ed5d8866537a2688969fa','{"Y.rows":4,"padded.inline":0,"padded.vectors":4}','[2.009782142638381e-08,2.0287979580762505e-08,2.0463025704489664e-08,2.1029855327508238e-08,1.9971673115746973e-08,2.081719957660123e-08,2.0369728131895582e-08,2.0496099240217547e-08,1.99864931338389e-08,2.069700603589559e-08,2.0512386944553676e-08,2.0455940269117163e-08,2.0024137789960316e-08,2.0030816980376454e-08,2.0494371444595786e-08,2.0565602328155098e-08,2.0219372750642676e-08,1.9885741437179023e-08,2.032534600699968e-08,1.988831300813008e-08,1.9900956623774385e-08,2.030547871599435e-08,2.0560428849902534e-08,1.9969529997121592e-08,2.0339836651556602e-08]');
INSERT INTO "trials" VALUES(12,'3ecb078471f6ac966e16060a8eface8d',5,5,2,'ok',1,0,1.79868374229098272327e+09,1.92170062628201402483e-08,2.02955850550599162154e-08,9.53809765495299721749e-01,11,3.71186591075488681035e-01,1.06554524158369900987e+00,8.66502274745440059788e-01,0.024051382,1.79868374062400317192e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','d26eb764901334c3360bd2a5b3f30560','','schedule 1
Z: split i by 4 into i.block i
Z: reorder i.block i
Z: split k by 4 into k.panel k
Z: split i by 4 into i.tile i
Z: reorder k.panel i.tile k i
Z: unroll k
Z: vectorize i
Y: split i by 8 into i.tile i
Y.1: compute_at Y i.tile
Y.1: split k by 4 into k.step k
Y.1: reorder k.step i
Y.1: unroll i
Y.1: vectorize k
Y: vectorize i
padded: split i by 16 into i.step i
padded: vectorize i
','36a3fc13e744c56e6a8075c20dca5d56','{"Y.rows":8,"padded.inline":0,"padded.vectors":4}','[1.9674775784753364e-08,1.925512031007142e-08,2.020912679310677e-08,1.8656548713699656e-08,1.8549747206208837e-08,1.871289185679837e-08,1.917889221556886e-08,1.9642603709173202e-08,1.945456688273424e-08,1.8400392980817866e-08]');
INSERT INTO "trials" VALUES(13,'8029a9c0cb72599092a5230b1e6c55af',5,5,3,'ok',0,0,0.0,2.88000704105666192993e-08,1.93215403050615412714e-08,1.49867622545803036437e+00,12,NULL,NULL,8.66502274745440059788e-01,0.010125885,1.79868374064299321171e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','9dcb4e19c3efc5153c3b679164c15ba3','','schedule 1
Z: split i by 4 into i.block i
Z: reorder i.block i
Z: split k by 4 into k.panel k
Z: split i by 4 into i.tile i
Z: reorder k.panel i.tile k i
Z: unroll k
Z: vectorize i
Y: split i by 8 into i.tile i
Y.1: compute_at Y i.tile
Y.1: split k by 4 into k.step k
Y.1: reorder k.step i
Y.1: unroll i
Y.1: vectorize k
Y: vectorize i
padded: split i by 4 into i.step i
padded: vectorize i
','f11b36723f42f13bf342aa833a71b149','{"Y.rows":8,"padded.inline":0,"padded.vectors":1}','[2.7921341573168536e-08]');
INSERT INTO "trials" VALUES(14,'65b70a0065a19d1469edc2ccfda5fcc7',6,6,2,'ok',1,0,1.79868374244101190571e+09,1.64565461749869820654e-08,2.09530669529478166855e-08,9.59293334271300368598e-01,10,2.52713059573575760108e-02,1.02413087713435069225e+00,0.0,0.01175908,1.79868374072301673892e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','e322220b5c4009a7daa0ffed7efa7a7c','','schedule 1
peak: split n by 4 into n.step n
peak: vectorize n
total: split n by 2 into n.step n
total: vectorize n
','f351d655dcfa11464ded604b69f38355','{"total.vectors":1}','[1.6172519010799413e-08,1.6456270013261315e-08,1.7109481964191678e-08,1.6342732001094992e-08,1.6366138257885276e-08,1.580696212889922e-08,1.6619720536165906e-08,1.6456822336712646e-08,1.7306915051179938e-08,1.829686229037227e-08,1.692778336840179e-08,1.6395311045281424e-08,1.6251434567334493e-08,1.7234520752754575e-08,1.5955656280159933e-08,1.6676532533426937e-08,1.68881680980572e-08,1.616947005775661e-08]');
INSERT INTO "trials" VALUES(15,'73cdffb4db6c6f108b4e93961c0172d6',7,7,1,'ok',1,0,1.79868374092599296563e+09,2.48695872629550764065e-08,NULL,NULL,NULL,5.8172150379890007199e-02,1.0,9.9884139202184349382e-02,0.024643766,1.79868374084399795529e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','597862c756571b738bcd9a4a24bc4c7d','','schedule 1
Y: split i by 8 into i.step i
Y: vectorize i
','7c48eb4007f936074700a04dd31ad3a1','{"Y.vectors":2}','[2.4304052719913118e-08,2.478760997423808e-08,2.4409686934536355e-08,2.4879662175356377e-08,2.4361148430113947e-08,2.4966381641452895e-08,2.4724996255055673e-08,2.3664235381382125e-08,2.4268256898102134e-08,2.5455456597180094e-08,2.48062873870434e-08,2.487525115967554e-08,2.365550608193826e-08,2.5637791550361925e-08,2.489116779900013e-08,2.7365948973242066e-08,2.535258059219528e-08,2.4869587262955076e-08,2.423936831633922e-08,2.490697110723289e-08,2.4623337484433372e-08,2.439160839160839e-08,2.5071052246451045e-08,2.5028154536565796e-08,2.5654570027029734e-08]');
INSERT INTO "trials" VALUES(16,'3b7f34442acb8788f781cf98c9f4efd9',7,7,2,'ok',0,0,0.0,2.53343779532886659148e-08,2.64898191960335428101e-08,1.01868911958285401908e+00,15,NULL,NULL,0.0,0.015053537,1.79868374087200021743e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','e9102d94796b08d52528d226e1c073e4','','schedule 1
Y: split i by 4 into i.step i
Y: vectorize i
','109911f4049c1ccfc2f61cf0ba39d69d','{"Y.vectors":1}','[2.4573208554707515e-08,2.630944833517631e-08,2.4589792159957904e-08,2.5818555129340023e-08,2.587782711969431e-08]');
INSERT INTO "trials" VALUES(17,'7121e7f69ac14fc1063b6104d94b8cab',8,8,1,'ok',1,0,1.79868374160601353643e+09,1.73405405405405450098e-07,NULL,NULL,NULL,NULL,1.0,2.59498659434150624747e-01,0.010461814,1.79868374114401626592e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','29738915377eaf0d69e090283e68cb4c','','schedule 1
Y: split r by 2 into r.tile r
sum: compute_at Y r.tile
sum: split c by 8 into c.step c
sum: reorder c.step r
sum: unroll r
sum: vectorize c
mean: compute_at Y r.tile
mean: vectorize r
squares: compute_at Y r.tile
squares: split c by 8 into c.step c
squares: reorder c.step r
squares: unroll r
squares: vectorize c
rstd: compute_at Y r.tile
rstd: vectorize r
Y: split c by 8 into c.step c
Y: reorder c.step r
Y: unroll r
Y: vectorize c
','1032b533043cd82705a4029a223c8bda','{"Y.interleave":1,"Y.rows":2,"Y.vectors":2,"squares.vectors":2,"sum.vectors":2}','[1.6003376018626285e-07,1.6161670761670728e-07,1.7505652173913036e-07,1.6743009478673003e-07,1.666167452830186e-07,1.8128780487804855e-07,1.7904374240583256e-07,1.7209079754601248e-07,1.8562762022194868e-07,1.42e-07,1.7340540540540545e-07,1.7613389626055461e-07,1.8155488540410144e-07,1.6925833333333323e-07,1.6679349593495912e-07,1.93e-07,1.805970515970514e-07,1.8181762545899663e-07,1.932167919799501e-07,2.161632653061226e-07,1.61e-07,1.53e-07,1.61e-07,1.37e-07,5.6e-07]');
INSERT INTO "trials" VALUES(18,'b9f8d051686c88ec2da6556fe84a5076',8,8,2,'ok',0,0,0.0,1.85507682216713148375e-07,1.34738645330492677327e-07,1.06979180829463604851e+00,17,NULL,NULL,2.59498659434150624747e-01,0.018514749,1.7986837413080067634e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','d1b9d5bc35d10429fc72beba4ec79e05','','schedule 1
Y: split r by 2 into r.tile r
sum: compute_at Y r.tile
sum: split c by 8 into c.step c
sum: reorder c.step r
sum: unroll r
sum: vectorize c
mean: compute_at Y r.tile
mean: vectorize r
squares: compute_at Y r.tile
squares: split c by 4 into c.step c
squares: reorder c.step r
squares: unroll r
squares: vectorize c
rstd: compute_at Y r.tile
rstd: vectorize r
Y: split c by 8 into c.step c
Y: reorder c.step r
Y: unroll r
Y: vectorize c
','bdb1b6f7cdf96e98a1a37558fbc9e7d6','{"Y.interleave":1,"Y.rows":2,"Y.vectors":2,"squares.vectors":1,"sum.vectors":2}','[1.9590682414698158e-07,1.917954545454546e-07,1.58e-07,5.89e-07,1.8678901373283405e-07,1.894020100502515e-07]');
INSERT INTO "trials" VALUES(19,'06b0cf64c73d82408f14f451698df1e9',8,8,3,'ok',0,0,0.0,1.73405405405405450098e-07,1.3897708527195380279e-07,9.69514156493601064745e-01,17,NULL,NULL,2.59498659434150624747e-01,0.011093689,1.79868374142399883265e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','2b65ab96feb4a0f9f33f66cb96842975','','schedule 1
Y: split r by 2 into r.tile r
sum: compute_at Y r.tile
sum: split c by 4 into c.step c
sum: reorder c.step r
sum: unroll r
sum: vectorize c
mean: compute_at Y r.tile
mean: vectorize r
squares: compute_at Y r.tile
squares: split c by 8 into c.step c
squares: reorder c.step r
squares: unroll r
squares: vectorize c
rstd: compute_at Y r.tile
rstd: vectorize r
Y: split c by 8 into c.step c
Y: reorder c.step r
Y: unroll r
Y: vectorize c
','09119ac665c96a5162e024a5ad5486f6','{"Y.interleave":1,"Y.rows":2,"Y.vectors":2,"squares.vectors":2,"sum.vectors":1}','[1.6669208633093513e-07,1.54e-07,1.739105011933175e-07,1.7252850356294542e-07,1.43e-07,1.7037738095238092e-07,1.8146060606060617e-07,1.33e-07,1.75e-07,1.6615584415584439e-07,1.6510290237466986e-07,1.5e-07]');
INSERT INTO "trials" VALUES(20,'1ae1635cc1fc6bfcfed7072b65dec0a5',9,9,1,'ok',1,0,1.79868374315100622174e+09,3.81032302605283236425e-08,NULL,NULL,NULL,7.82324519424121289645e-01,1.0,4.77416625470782118867e-01,1.30817529999999980494e-02,1.79868374302499580384e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','9159513cf6f6e08d8f3bab718f730c97','','schedule 1
C: reorder m n
C: split n by 16 into n.block n
C: reorder n.block m n
C: split k by 4 into k.panel k
C: split n by 8 into n.tile n
C: split m by 4 into m.tile m
C: reorder k.panel m.tile n.tile k m n
C: unroll k
C: unroll m
C: vectorize n
','794b21ba90bdbf8204da341fb61c11be','{"C.pack_panels":0,"C.panel_stays":0,"C.tile_rows":4,"C.tile_vectors":2}','[3.767439476381989e-08,3.880963682941531e-08,3.748232235029301e-08,3.846398050974513e-08,6.619666141005423e-08,7.896974912292314e-08,4.527495262160455e-08,6.095635639261138e-08,3.6336401316591495e-08,3.8103230260528324e-08,3.7845684892360445e-08,3.743199364214351e-08,3.635929779907172e-08,3.8182518906340894e-08,4.260091638029782e-08,3.639034676663543e-08,3.725753275109171e-08,3.7780187027308966e-08,3.736809097434735e-08,6.710171518254175e-08,7.421015902838354e-08,6.199955476402493e-08,4.069975201487911e-08,3.7300354075943184e-08,3.7118052965311455e-08]');
INSERT INTO "trials" VALUES(21,'4711111f6556afd486d506590dfdd0ec',10,10,1,'ok',1,0,1.79868374356999397275e+09,2.6956531049250535999e-08,NULL,NULL,NULL,6.73506521579426253865e-01,1.0,4.53125454587643028414e-01,0.012100935,1798683743.53998,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','3e96e1bb338bccb0b27f23361dab478d','','schedule 1
C: reorder m n
C: split n by 16 into n.block n
C: reorder n.block m n
C: split k by 8 into k.panel k
C: split n by 16 into n.tile n
C: split m by 4 into m.tile m
C: reorder k.panel m.tile n.tile k m n
C: unroll k
C: unroll m
C: vectorize n
','c23d16b524cc5d5eb23eeaa1ad55bb5d','{"C.pack_panels":0,"C.tile_rows":4,"C.tile_vectors":2}','[1.7241139502354264e-08,1.53565800589645e-08,1.5770681367957125e-08,1.7111734927218535e-08,1.854715947980835e-08,1.8429326557486507e-08,2.1637960266853414e-08,3.74614419248745e-08,3.757733657988387e-08,3.5689012475574927e-08,2.6956531049250536e-08,3.3865514731649455e-08,3.7590334924989e-08,3.604991918204714e-08,3.633871665465032e-08,3.3893782477560956e-08,3.4721156453362256e-08,1.9334953647442798e-08,1.602534802784223e-08,1.6334909137527645e-08,1.5352080236527875e-08,3.4556710368755565e-08,3.764029995162071e-08,2.807132640770852e-08,1.898663822142376e-08]');
INSERT INTO "trials" VALUES(22,'2faa6211aa668018f8f4adb9d6c33567',11,11,1,'ok',1,0,1.79868374399199938773e+09,1.70173138402959879533e-08,NULL,NULL,NULL,3.41844901150263946743e-01,1.0,4.53125454587643028414e-01,0.009792661,1.79868374395301342015e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','1f9a261b8878b24a49d627bd175d1df1','','schedule 1
C: reorder m n
C: split n by 16 into n.block n
C: reorder n.block m n
C: split k by 16 into k.panel k
C: split n by 16 into n.tile n
C: split m by 8 into m.tile m
C: reorder k.panel m.tile n.tile k m n
C: unroll k
C: unroll m
C: vectorize n
','710f634346ce54ad5c64d5d84fa7b4a2','{}','[1.5377922717204037e-08,1.679696750680466e-08,1.913840597967582e-08,1.719109682111347e-08,1.6215660993639334e-08,1.5739512558984257e-08,1.5331281970567402e-08,1.5097275668051575e-08,1.574350070956249e-08,2.9155150427431162e-08,2.939486880466472e-08,2.673071722516167e-08,1.6042714709577395e-08,1.7462797189334873e-08,1.7865205622980878e-08,1.655497990174185e-08,1.5345848853571722e-08,1.627866185835955e-08,1.5988393482118147e-08,1.743556742237713e-08,1.7960543980472497e-08,1.7017313840295988e-08,1.7995167109114424e-08,1.8698583793705348e-08,1.911084517576664e-08]');
INSERT INTO "trials" VALUES(23,'38b9bf02de10b82cbeba69f1e06b9bca',12,12,1,'ok',1,0,1.79868374525198030473e+09,4.48172815533980629324e-06,NULL,NULL,NULL,NULL,1.0,4.53125454587643028414e-01,0.992620816,1.79868374525198030473e+09,'Strop 0.1.0+7f44bc8d, Portable Computing Language 3.1+debian','f052757ac083ea6ed1b8231520e5ab71','','schedule 1
C: split m by 8 into m.block m
C: split n by 16 into n.block n
C: reorder m.block n.block m n
C: fuse m.block n.block into m.block.fused
C: bind m.block.fused to blockIdx.x
C: split k by 3 into k.step k
C: split m by 4 into m.thread m
C: bind m.thread to threadIdx.y
C: split n by 16 into n.vector n
C: split n.vector by 1 into n.vector.turn n.vector
C: bind n.vector to threadIdx.x
C: reorder k.step m.thread n.vector k m n.vector.turn n
C: unroll m
C: unroll n.vector.turn
C: vectorize n
C: unroll k
C: share A at k.step pad 4 transposed
C: share B at k.step
','6486c8e450145d458fc1cc22a3a422c5','{"C.pad_A":4,"C.row_threads":2,"C.share":1,"C.thread_columns":16,"C.thread_rows":4,"C.transpose_A":1,"C.unroll":4}','[6.471424242424242e-06,1.2882451612903227e-06,1.5275804375804377e-06,1.3501908396946565e-06,5.586986504723346e-06,2.0108743016759777e-05,4.36478e-06,3.246217391304348e-06,4.481728155339806e-06,6.292513392857143e-06,2.803867924528302e-06,3.4095574229691877e-06,1.2892176870748298e-06,5.244997422680412e-06,7.373691099476439e-06,2.144036764705882e-06,5.592029978586724e-06,9.808474860335195e-06,3.358892156862745e-06,2.8494463087248324e-06,3.1543162393162395e-06,6.256154088050314e-06,1.097876875e-05,4.687271739130435e-06,5.69526168224299e-06]');
INSERT INTO "trials" VALUES(24,'da6330fc8d48ef21aad43a3297c8a0d2',13,13,1,'ok',1,0,1.79868379859001350402e+09,3.71142705382436228112e-08,NULL,NULL,NULL,5.12127844078569746666e-02,1.0,0.0,2.51485999999999966514e-02,1.79868379844501304629e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','8adf75fc6fae2990e279b216371adee4','','schedule 1
steps: inline
number: split i by 4 into i.step i
number: reorder i.step r0 i
number: vectorize i
number: unroll r0
','f9ab1da870f50f660e5dd60425087bd8','{"number.unroll_window":1,"number.vectors":1}','[3.792054256243624e-08,3.8346896211747754e-08,4.097051154229619e-08,1.2527818747951492e-07,3.654302893649004e-08,3.5411934517284224e-08,3.711427053824362e-08,3.6697817695961994e-08,3.8945504587155964e-08,3.7859134634108344e-08,3.7351934580146896e-08,3.672274306204011e-08,3.640243096357227e-08,3.5863674420297766e-08,3.80760292640941e-08,3.782127627170271e-08,3.7913089520063534e-08,9.152284186981081e-08,3.6453006314633476e-08,3.5556847592315826e-08,3.6084411890200535e-08,3.6084148233680947e-08,3.665048894020857e-08,3.6727872457394174e-08,3.826979579844278e-08]');
INSERT INTO "trials" VALUES(25,'9d3765015759a979101f193648be8411',14,14,1,'ok',1,0,1.79868381371899986259e+09,5.07989485262212554263e-09,NULL,NULL,NULL,5.0025621304150058588e-02,1.0,0.0,1.36643329999999989937e-02,1.79868379925800418858e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','00f94bac7f610e36dc6f8a6d18f95cd3','','schedule 1
Y: split i by 4 into i.step i
Y: vectorize i
','109911f4049c1ccfc2f61cf0ba39d69d','{}','[5.311529359747979e-09,5.053497636373294e-09,4.975414765290601e-09,5.036524386906746e-09,5.068607403676655e-09,5.092856817018343e-09,5.606552451185105e-09,5.6690737428726815e-09,5.151352638381823e-09,5.254677422678288e-09,4.9671162910455215e-09,4.940384949708183e-09,5.230201468277886e-09,4.930245086245672e-09,4.956697727160677e-09,4.949055257053354e-09,5.268258280997134e-09,5.1417049052508475e-09,5.09288443048193e-09,5.591989936491931e-09,5.065990784440915e-09,4.983008688163328e-09,5.149530102350983e-09,5.045459929039667e-09,5.0798948526221255e-09]');
INSERT INTO "trials" VALUES(26,'4f9c624b39857b0ee932100d9beca902',15,15,1,'ok',1,0,1.79868381401201772691e+09,1.23077281763074589354e-08,NULL,NULL,NULL,7.16689870761634817419e-02,1.0,9.69027722979350247811e-01,0.023380801,1.79868379940899896624e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','4f202aa7f0a93bd8187c59c8d64e7172','','schedule 1
C: split i by 4 into i.step i
C: vectorize i
','369d37dc87c21038f2aef15d5b84f3c5','{}','[1.2188559506215769e-08,1.2907952952647937e-08,1.2353288930194135e-08,1.237757408802856e-08,1.2303297356173878e-08,1.2303100393700786e-08,1.2257403329191324e-08,1.238087124926456e-08,6.292530642565309e-08,1.2229864082557261e-08,1.2630344389003033e-08,1.2404850015787812e-08,1.2198699977671372e-08,1.1976444325168342e-08,3.5339984191238115e-08,1.2008905537689508e-08,1.218392737054472e-08,1.2113748233344705e-08,1.2199173844047923e-08,1.3136788942700646e-08,1.231128568238246e-08,1.2324190232311918e-08,1.2331616179044144e-08,1.227096050213952e-08,1.2307728176307459e-08]');
INSERT INTO "trials" VALUES(27,'5eec42905e324a5fa6b026827422483a',16,16,1,'ok',1,0,1.79868381432201409342e+09,2.66056364757792865143e-08,NULL,NULL,NULL,1.45496315767872308466e-01,1.0,0.0,0.046734598,1.79868380000098943708e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','acfe396853f2f5e739bfa90d6b60da10','','schedule 1
peak.1: inline
Y: split r by 4 into r.tile r
peak: compute_at Y r.tile
peak: split c by 4 into c.step c
peak: reorder c.step r
peak: unroll r
peak: vectorize c
Y: split c by 4 into c.step c
Y: reorder c.step r
Y: unroll r
Y: vectorize c
','39f1145df7d7645d8a1fef49326b9d8f','{"Y.rows":4,"Y.vectors":2}','[4.415917821226639e-08,4.518051753068974e-08,4.1088144935393515e-08,4.4199276851014875e-08,4.059394475138122e-08,3.065605845341993e-08,2.5743347639484976e-08,4.482461063199897e-08,3.091084715374271e-08,2.9950853115727005e-08,2.5709874509569022e-08,3.153833299053887e-08,3.03827425255456e-08,3.175256729659112e-08,2.3893535276560614e-08,2.3747807803502736e-08,2.4752719069104726e-08,2.3385693069306932e-08,2.3490973294046114e-08,2.4844303500117453e-08,2.3718367245534273e-08,2.372287842132726e-08,2.6605636475779287e-08,2.3668422592917765e-08,2.3967172374618354e-08]');
INSERT INTO "trials" VALUES(28,'8a7ab4077af1fbe660bdae701523747f',17,17,1,'ok',1,0,1.79868381472000026704e+09,2.32358227228207641214e-07,NULL,NULL,NULL,8.80236256492995527977e-01,1.0,4.72748959025103485109e-02,0.107895249,1.7986838000530109405e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','0e4149ce31c7b0593852532a03f8abd3','','schedule 1
score: inline
Y: split e by 4 into e.block e
Y: reorder g e.block l e
mixture: compute_at Y e.block
Y: split e by 16 into e.tile e
Y: vectorize e
mixture: reorder g l e
mixture: split s by 4 into s.panel s
mixture: split e by 4 into e.tile e
mixture: split l by 4 into l.tile l
mixture: reorder s.panel l.tile e.tile s l e
mixture: unroll s
mixture: unroll l
mixture: vectorize e
sum: split l by 4 into l.tile l
sum: split s by 4 into s.step s
sum: reorder s.step l
sum: unroll l
sum: vectorize s
weight: split l by 4 into l.tile l
peak: compute_at weight l.tile
peak: split s by 4 into s.step s
peak: reorder s.step l
peak: unroll l
peak: vectorize s
weight: split s by 4 into s.step s
weight: unroll l
weight: vectorize s
dot: reorder g l s
dot: split s by 4 into s.block s
dot: reorder g s.block l s
dot: split d by 4 into d.panel d
dot: split s by 2 into s.tile s
dot: split l by 4 into l.tile l
dot: split d by 4 into d.step d
dot: reorder d.panel l.tile s.tile d.step l s d
dot: unroll l
dot: unroll s
dot: vectorize d
dot: unroll d.step by 4
','997b4e966147c0597a1916ec3aaed692','{"dot.dot_products":1,"dot.tile_vectors":2,"dot.unroll":4,"score.inline":1,"sum.rows":4,"weight.interleave":0,"weight.rows":4}','[2.3788789659224444e-07,1.4986519980970504e-06,2.6122155688622753e-07,2.3218281535648996e-07,1.489954028325981e-06,2.3239880952380953e-07,2.3215756448989076e-07,2.448716341689879e-07,2.3235822722820764e-07,2.4456854089219327e-07,2.3387527512839327e-07,2.4570837231057063e-07,2.320960687960688e-07,6.80158273381295e-07,1.8711774303195106e-06,2.3220747663551404e-07,2.3295124216391918e-07,2.3210621942697414e-07,2.3214318867486655e-07,2.3188068709377903e-07,2.3191629955947137e-07,2.3198910018552877e-07,2.3220459290187892e-07,2.3217924309263987e-07,2.3174350046425254e-07]');
INSERT INTO "trials" VALUES(29,'8b8fc6eface5f22adeb843a8d0570a45',19,19,1,'ok',1,0,1.79868381542399978639e+09,5.75296157010224394742e-08,NULL,NULL,NULL,5.08974592143758619577e-01,1.0,0.825837881688155,1.83724919999999972142e-02,1.79868380060601520541e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','a169ce6f5764a9f7729c3034a749e253','','schedule 1
Y: split y by 1 into y.tile y
Y: split x by 4 into x.step x
Y: vectorize x
gain: split c by 4 into c.step c
gain: vectorize c
','3085a66ad27ea8e23b04bdac241d0e7d','{"Y.rows":1}','[5.7414618741387225e-08,5.903054311631646e-08,7.698654152647423e-07,5.712625096227868e-08,5.74519022049583e-08,5.742904745490061e-08,5.87061965198415e-08,5.7537748033345074e-08,5.7041829689298046e-08,5.986595174262734e-08,5.880872844827587e-08,5.755713025580712e-08,5.836328057553957e-08,5.730125474175664e-08,5.750103140041256e-08,5.7425047438330165e-08,5.7475681883433816e-08,5.735576757284901e-08,5.7640284468914895e-08,4.842230676119661e-07,5.7378993223620525e-08,5.876245122790911e-08,5.752961570102244e-08,5.8690387159868845e-08,5.712553553612301e-08]');
INSERT INTO "trials" VALUES(30,'148cca42b81455f59d613e40dfa43ee0',18,18,1,'ok',1,0,1.79868381508901858329e+09,4.50989578613502544021e-08,NULL,NULL,NULL,1.0,1.0,4.11708854641381127859e-01,0.030282865,1.79868380068998193741e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','d5957d0c12b4339286d307e1bc2e4610','','schedule 1
Y: fuse n c into n.fused
Y: fuse n.fused y into n.fused
Y: fuse n.fused x into n.fused
Y: split n.fused by 16 into n.fused.step n.fused
Y: vectorize n.fused
sum: reorder n c y x
sum: split y by 2 into y.tile y
sum: split x by 4 into x.block x
sum: reorder n c y.tile x.block y x
sum: split ky by 2 into ky.panel ky
sum: split x by 4 into x.tile x
sum: reorder ky.panel x.tile kx ky y x
sum: unroll kx
sum: unroll ky
sum: unroll y
sum: vectorize x
','46a0ec49969061ca9e6d0a96afd7d7ba','{"Y.vectors":4,"sum.unrolled_axes":2}','[5.874711919904288e-08,4.527656699759149e-08,4.72160094173043e-08,4.5103588290840415e-08,4.5311519033014616e-08,4.5098957861350254e-08,4.638049066474249e-08,4.533555957515885e-08,4.714983226040439e-08,4.498472346645292e-08,4.638056680161943e-08,4.542627892954872e-08,4.658344689742891e-08,4.686076303162994e-08,4.237080599812558e-08,4.234344547072282e-08,4.2337765169157806e-08,4.2341574936494495e-08,4.3312939283597254e-08,4.2344074844074846e-08,4.233391201253334e-08,4.234692236051139e-08,4.424937539699344e-08,4.225814159292035e-08,4.38894992605113e-08]');
INSERT INTO "trials" VALUES(31,'6e0f820fed3cfacb8053a8b7504f98d6',21,21,1,'ok',1,0,1.79868381608901309973e+09,5.74408806115996956433e-08,NULL,NULL,NULL,1.0,1.0,5.24314850708750612717e-01,0.030663436,1.79868380128100657463e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','b3ae50af8541516c6167d87acc54e2c5','','schedule 1
C: reorder g m n
C: split n by 4 into n.block n
C: reorder g n.block m n
C: split k by 4 into k.panel k
C: split n by 2 into n.tile n
C: split m by 4 into m.tile m
C: split k by 4 into k.step k
C: reorder k.panel m.tile n.tile k.step m n k
C: unroll m
C: unroll n
C: vectorize k
C: unroll k.step by 4
','6b4c9cdab68ad44097351834fb3aea48','{"C.dot_products":1,"C.tile_vectors":2,"C.unroll":4}','[5.741465645364125e-08,5.714536686186703e-08,5.183815428571429e-07,5.747253886010363e-08,5.7235689655172415e-08,5.741609432234432e-08,5.743744617327898e-08,5.812038366549882e-08,5.749680344066024e-08,5.738297016040937e-08,5.7351867791358236e-08,5.748328267477203e-08,5.7440880611599696e-08,5.8333199310740956e-08,5.75130957242023e-08,5.747365999539913e-08,5.7263448275862066e-08,5.745705451213926e-08,5.7415225509910946e-08,5.7207211345237416e-08,5.742709227160917e-08,5.780263006776157e-08,5.71723021790648e-08,5.880064032931222e-08,5.832433703769036e-08]');
INSERT INTO "trials" VALUES(32,'6f34805d05d5416c3bc6c47042e1c329',20,20,1,'ok',1,0,1.79868381574799728397e+09,2.42435965334617229078e-08,NULL,NULL,NULL,7.51680712753847179996e-01,1.0,5.17861732359194637531e-01,3.3408057000000004888e-02,1.7986838012849898338e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','9bc3e868cc3703c8d91854505add8eda','','schedule 1
C: reorder g m n
C: split n by 4 into n.block n
C: reorder g n.block m n
C: split k by 4 into k.panel k
C: split n by 4 into n.tile n
C: split m by 4 into m.tile m
C: reorder k.panel m.tile n.tile k m n
C: unroll k
C: unroll m
C: vectorize n
','18d4f5c54c0f445727078f43e4027929','{}','[2.4944606126374983e-08,2.4092743645389012e-08,2.678914399980726e-08,6.545350799646388e-08,2.4210812225931014e-08,2.850537478210343e-08,2.561133914828117e-08,7.859002202530349e-08,2.4083693516699412e-08,2.4039184047011222e-08,2.5023774609966584e-08,2.470937390520995e-08,2.4040769934026837e-08,2.4200855830949346e-08,2.4935964763679486e-08,2.4093584021145552e-08,2.4010071075774003e-08,2.4023385354141656e-08,2.4904701275614384e-08,2.4073616576181703e-08,2.4243596533461723e-08,2.4039734296589007e-08,2.4034544930044714e-08,2.4657701829019153e-08,2.3637982049511787e-07]');
INSERT INTO "trials" VALUES(33,'d5c82e788f1425c866a702e7ebd5e8c0',22,22,1,'ok',1,0,1.79868381640898728369e+09,6.3152025130414484854e-09,NULL,NULL,NULL,2.84615991807797737156e-02,1.0,0.0,0.038989861,1798683801.80102,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','39fecb06db053ad66b7413d4ecaec6fb','','schedule 1
Y: split i by 8 into i.step i
Y: vectorize i
','7c48eb4007f936074700a04dd31ad3a1','{}','[6.312004690662178e-09,6.305606928024542e-09,6.307535153540576e-09,6.478563904605118e-09,6.310483557490476e-09,6.3114654786169996e-09,6.3140770755229035e-09,6.311591960953927e-09,6.537083672580615e-09,7.066913331677278e-09,3.9179414154976856e-08,6.307867105469362e-09,6.3152025130414485e-09,3.150770134323551e-08,6.312643750590756e-09,2.1105010321122637e-08,6.328324504569149e-09,6.308657132008606e-09,6.312460176767836e-09,6.530403933921233e-09,6.310344152027689e-09,6.60231589575314e-09,6.528043152453075e-09,6.589505568393979e-09,2.6129153844633195e-08]');
INSERT INTO "trials" VALUES(34,'6a1c1a788850123fc7d904e3f315aa1c',23,23,1,'ok',1,0,1.79868381687199020389e+09,6.48106626346812234908e-09,NULL,NULL,NULL,4.00867746336383487526e-02,1.0,0.0,0.018293768,1.79868380182898187635e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','1681eb5f9efe0eefd85603f53e434807','','schedule 1
Y: split i by 4 into i.step i
Y: vectorize i
','109911f4049c1ccfc2f61cf0ba39d69d','{}','[4.322978522278762e-08,6.15652963299183e-09,3.143238933694514e-08,6.126952695269527e-09,6.130093006727364e-09,3.837090663887697e-08,6.122016729337734e-09,6.6776454743028565e-09,6.1463466752140174e-09,6.481066263468122e-09,6.595595478819931e-09,6.126925080960579e-09,6.277027234016481e-09,6.1429396404539525e-09,6.510568895932772e-09,7.473082156552537e-09,6.589482415890714e-09,6.653986307056676e-09,6.696086129113822e-09,6.643547317883234e-09,6.141221881186803e-09,6.702244603432922e-09,6.257486394466636e-09,6.159502906594748e-09,6.152114862242918e-09]');
INSERT INTO "trials" VALUES(35,'2a4fa75c3d218b62aec099f96dfadf11',25,25,1,'ok',1,0,1.7986838176680028439e+09,1.381190053045e-08,NULL,NULL,NULL,1.78829857865542458938e-02,1.0,1.50580536208165638445e-01,0.079663919,1.79868380240801715858e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','f933fb380745b3e3decfe6cf795f1041','','schedule 1
Y: split i by 4 into i.step i
Y: vectorize i
','109911f4049c1ccfc2f61cf0ba39d69d','{}','[1.272528413816045e-07,1.3698053187428425e-08,1.34582899567147e-08,1.4091314061154178e-08,1.2357268269312066e-07,1.4008155195848265e-08,1.3858083404541442e-08,1.4080500547387093e-08,1.334282817758128e-08,1.4725019013436163e-08,1.356287548592296e-08,1.4335842454327215e-08,1.3260092321807443e-08,1.4144056222236956e-08,1.3743430171706599e-08,1.3656569960007146e-08,1.3630959371799247e-08,1.3566593514441885e-08,1.381190053045e-08,1.3596129941161845e-08,1.2331684137537218e-07,1.3447595561035759e-08,1.4760297459758214e-08,1.3372752767527674e-08,1.4022078390992125e-08]');
INSERT INTO "trials" VALUES(36,'c2fee250eacbfbef241479c61d794b67',24,24,1,'ok',1,0,1.79868381726901078229e+09,8.98769368562472073958e-08,NULL,NULL,NULL,0.819401235608358,1.0,0.0312018199684839,5.16273049999999913972e-02,1.79868380241200017926e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','ba8167e5b6bcd32107e73a675fc8eefa','','schedule 1
padded: inline
Y: reorder y x n f
Y: split f by 4 into f.block f
Y: reorder y x f.block n f
Y: split c by 4 into c.panel c
Y: split f by 2 into f.tile f
Y: split n by 4 into n.tile n
Y: split kx by 4 into kx.step kx
Y: reorder c.panel n.tile f.tile c ky kx.step n f kx
Y: unroll n
Y: unroll f
Y: vectorize kx
Y: unroll kx.step by 4
','b18c12e7835ccccac4361bea82afa0c6','{"Y.dot_products":1,"Y.tile_vectors":2,"Y.unroll":4}','[4.1769898097213457e-07,8.992192066805845e-08,8.972475496807841e-08,8.951435492553382e-08,8.931740064446831e-08,9.34930785031705e-08,6.483837883320867e-07,8.956837329876864e-08,8.966394984326018e-08,8.964009683493232e-08,9.010559340265328e-08,9.360906387962879e-08,8.961911448095104e-08,8.988771395286316e-08,8.986022471910113e-08,9.063159313505257e-08,8.990918977705275e-08,8.957304683988134e-08,8.987693685624721e-08,8.980443965129865e-08,9.03664691091954e-08,9.018704255895907e-08,9.01586256650735e-08,8.944067796610169e-08,8.985949378409803e-08]');
INSERT INTO "trials" VALUES(37,'d987a0cc6b13e6b514b9ee24e8d68210',27,27,1,'ok',1,0,1.79868381822000145912e+09,5.10965987935770686503e-09,NULL,NULL,NULL,0.0731391413397899,1.0,3.76190306342103208958e-01,0.019826205,1.79868380296999359128e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','fc3cbd3dc35d84434503c87d708853ea','','schedule 1
C: split i by 4 into i.step i
C: vectorize i
','369d37dc87c21038f2aef15d5b84f3c5','{}','[5.167610970315911e-09,5.426501441756152e-09,5.083171895094991e-09,5.00910902362653e-09,5.155502236559355e-09,5.712359770683824e-09,5.134228264594996e-09,6.777098350892325e-09,5.021225839681206e-09,5.00245537395496e-09,4.988239237226241e-09,5.381549543078335e-09,5.060111612788651e-09,6.2665553447185325e-09,5.6639637042700125e-09,5.109659879357707e-09,4.98741492427494e-09,4.991127403306651e-09,5.02116233105073e-09,5.697431185290071e-09,5.02354174500621e-09,2.0928846646539037e-08,5.093300684372449e-09,5.003208768596852e-09,5.5699147454370795e-09]');
INSERT INTO "trials" VALUES(38,'14a2c1e54fe4803a81a6eeee362da0de',26,26,1,'ok',1,0,1.79868381789801573752e+09,5.45211740734621929521e-08,NULL,NULL,NULL,3.41184838390451827816e-01,1.0,1.01353316570478704794e-01,0.031363624,1.79868380306100106237e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','3c7b7ed0159f9c00234e3ec7e171ed9e','','schedule 1
padded: inline
Y: split x by 1 into x.tile x
Y: split kx by 4 into kx.step kx
Y: vectorize kx
','a28519bd002eb12e4a3804193c3b4ee7','{}','[5.379025492094224e-08,5.683970738529396e-08,5.6223712629305446e-08,5.378855343790409e-08,5.37091222030981e-08,5.372995327353778e-08,5.3936546314205895e-08,7.187044927458067e-08,5.371747879833261e-08,5.507069187795444e-08,5.452117407346219e-08,6.074441173263547e-08,5.524515580392395e-08,5.372809634294553e-08,5.372889915650352e-08,5.372340425531915e-08,5.379483184699688e-08,1.0638009682625066e-07,6.275460057440698e-08,5.37206952811245e-08,6.513628793983347e-08,5.39605288868625e-08,5.8823611935466465e-08,6.202282352941177e-08,9.363222525427934e-08]');
INSERT INTO "trials" VALUES(39,'0d8dfcdb156dfb4dd96667eaa4c464a3',29,29,1,'ok',1,0,1.79868381867399215702e+09,1.77129842969054622208e-08,NULL,NULL,NULL,1.30360464036216247563e-02,1.0,1.38608923810387446584e-01,0.019754082,1.79868380361601710318e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','2391478f38e50fa1209f78591ac915dd','','schedule 1
Y: split i by 4 into i.step i
Y: vectorize i
','109911f4049c1ccfc2f61cf0ba39d69d','{}','[1.878679228513021e-08,1.7705874617219938e-08,1.7683156571469042e-08,1.7694081448603914e-08,1.769472901958703e-08,1.776551358046536e-08,1.7668318854483113e-08,2.6126044629763778e-08,1.7707519072003344e-08,1.7694018486383112e-08,1.8523205407222606e-08,1.7704002815492618e-08,1.767456846950518e-08,1.8120345004330228e-08,1.7679960860347545e-08,1.7723719104699268e-08,1.7712984296905462e-08,1.770084667705824e-08,1.7733410036286398e-08,1.813104928091362e-08,1.7716943160184933e-08,1.7773864361136703e-08,1.772248191529069e-08,1.937140679828448e-08,1.7665304224861013e-08]');
INSERT INTO "trials" VALUES(40,'445a7f6af9c5b38924a848dfa141cf94',28,28,1,'ok',1,0,1.79868381850601887698e+09,1.28639882334726739156e-08,NULL,NULL,NULL,7.64624478818172470528e-02,1.0,0.0,0.015835791,1.79868380364100193978e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','40ad4d8c9073b96761a3129254918811','','schedule 1
Y: split n by 1 into n.tile n
Y: split d by 4 into d.step d
Y: vectorize d
','c893ccb9ca6a7c89fd026979c8fb9d00','{"Y.rows":1}','[1.2837002203884988e-08,1.2833607188703466e-08,1.2870715211560427e-08,1.2881010605436573e-08,1.3225906175129452e-08,1.6968787197460654e-08,1.2818706305572525e-08,1.2824524746510107e-08,1.3303914024828152e-08,1.2823031689859777e-08,1.2821824709880104e-08,1.2814085879502005e-08,1.2878856996412096e-08,1.2835975633314875e-08,1.2868458546728793e-08,1.2829815982499036e-08,1.618604382633686e-08,1.286309928458127e-08,1.3106814849116307e-08,1.2881358375820806e-08,1.2825162304204453e-08,1.2901951982763042e-08,1.2863988233472674e-08,1.2873702355377748e-08,1.2822124668503309e-08]');
INSERT INTO "trials" VALUES(41,'4dd389bb47d2b99ebaed6cbac65b1d79',31,31,1,'ok',1,0,1.79868381929201340673e+09,5.81001775912173e-09,NULL,NULL,NULL,3.36808404316220194596e-02,1.0,0.0,2.22998069999999978807e-02,1.79868380415498018264e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','d227d02a40ac0fb8346a6af6fc20f14b','','schedule 1
Y: split i by 4 into i.step i
Y: vectorize i
','109911f4049c1ccfc2f61cf0ba39d69d','{}','[5.762794972167774e-09,5.781716966235801e-09,5.743310592044403e-09,5.936921362769647e-09,5.82147140194018e-09,5.789612173852298e-09,5.832090502767421e-09,5.794139946111766e-09,5.798417048595217e-09,5.817407993691327e-09,5.821271917067098e-09,5.820623573790342e-09,5.799892900589629e-09,5.95612381609702e-09,4.2491706125852466e-08,5.765965583173996e-09,5.81001775912173e-09,5.807927165823248e-09,5.773601891055238e-09,5.775546612933956e-09,5.727798826410387e-09,5.84693106055399e-09,5.903619248085131e-09,5.99804000283373e-09,5.819645877568647e-09]');
INSERT INTO "trials" VALUES(42,'ee965d8a66c142d40c2e959cb3ee45bd',30,30,1,'ok',1,0,1.79868381888300323491e+09,1.79583766909469320837e-08,NULL,NULL,NULL,2.09590773474003060072e-02,1.0,1.09535822568959120837e-01,3.55462349999999954741e-02,1.79868380421199059492e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','17e4e0bd01b4ac9ff2bd723a196ad959','','schedule 1
Y: split i by 4 into i.step i
Y: vectorize i
','109911f4049c1ccfc2f61cf0ba39d69d','{}','[1.9302296194671096e-08,1.734395074119827e-07,1.7958376690946932e-08,1.8489144293795456e-08,1.7990385682061903e-08,1.8391285575504625e-08,1.802701658881083e-08,1.8040830674382134e-08,1.8436857297492333e-08,1.802107300884956e-08,1.800710025049107e-08,1.8029477437245652e-08,1.8109149914360408e-08,9.760218032994695e-09,9.74932898679446e-09,1.0157889092539875e-08,9.660900392093127e-09,9.749562848392924e-09,9.987549844494926e-09,9.749253433208489e-09,9.721220216043364e-09,1.0001691488120699e-08,9.701742278764603e-09,9.755168566577735e-09,1.0261876890059508e-08]');
INSERT INTO "trials" VALUES(43,'1612c725fe80f654519970b1adc95ced',32,32,1,'ok',1,0,1.7986838197519989013e+09,1.91530996552617412227e-08,NULL,NULL,NULL,3.75693834081325256368e-02,1.0,1.64028725365104516287e-01,0.032317227,1.79868380476101183892e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','9dad788b098294a2f42938a89e0aebdd','','schedule 1
Y: split i by 4 into i.step i
Y: vectorize i
','109911f4049c1ccfc2f61cf0ba39d69d','{}','[1.909104303400241e-08,1.9133788969282754e-08,1.9058185366600337e-08,2.021202187875207e-08,1.923069771202199e-08,1.9105478740793448e-08,1.912137480417256e-08,1.9143485410531952e-08,1.9365347065354723e-08,1.950457987180232e-08,1.911402157164869e-08,1.934974578538935e-08,1.911087246763801e-08,1.9587402297093277e-08,1.911926587534767e-08,1.946650351789538e-08,1.9110587685659227e-08,1.9927247362788565e-08,1.915309965526174e-08,1.9467698377736493e-08,1.9400657997196698e-08,1.9174798719565427e-08,1.9130388096333793e-08,1.987108067262258e-08,1.9091803278688524e-08]');
INSERT INTO "trials" VALUES(44,'ef571cd6cf7a25aca549a1fa2698dc9b',33,33,1,'ok',1,0,1.7986838200749902725e+09,1.33728363814500305674e-08,NULL,NULL,NULL,6.66761871300072250789e-02,1.0,3.73471514688747674437e-01,0.036787547,1.79868380476998376846e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','57cfa043753f2b07794fe29652487a6a','','schedule 1
Y: split i by 4 into i.step i
Y: vectorize i
','109911f4049c1ccfc2f61cf0ba39d69d','{}','[1.324285374616929e-08,1.3128600373445633e-08,1.305771301037154e-08,1.3309790556774262e-08,1.3607815473892965e-08,1.337283638145003e-08,1.3619425239706335e-08,1.3133224378617637e-08,1.3431517014039372e-08,1.2181702304840702e-07,1.3424847746650426e-08,1.3114526977137563e-08,1.339711745265698e-08,1.3382433717830205e-08,1.33907393777183e-08,1.3412820203805623e-08,1.3337786361929288e-08,1.3101740580193397e-08,1.3417708251447738e-08,1.3151484656979164e-08,1.340577079881112e-08,1.3103827334271733e-08,1.3078334250596221e-08,1.3612047657036737e-08,1.3238984550466208e-08]');
INSERT INTO "trials" VALUES(45,'e3143877b065cee042bbd9125c93a7a1',34,34,1,'ok',1,0,1.7986838202259852886e+09,1.19683069511355811122e-08,NULL,NULL,NULL,5.1147305921632718606e-02,1.0,0.0,0.017865504,1.79868380532298827167e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','cd463b770390da8f31250b559c2969e6','','schedule 1
Y: split i by 4 into i.step i
Y: vectorize i
','109911f4049c1ccfc2f61cf0ba39d69d','{}','[1.2107079635360846e-08,1.2024879838250785e-08,1.0940488931109534e-08,1.0915703907925255e-08,1.2447452298825482e-08,1.239189424680724e-08,1.1216833130932613e-08,1.2496141421392678e-08,1.0210409247110278e-08,1.2146487645497243e-08,1.2151586925627664e-08,1.212909811164848e-08,1.2089136051038849e-08,1.147056903492547e-08,1.1968306951135581e-08,1.083541379929388e-08,1.0094018853613609e-08,1.0961552049581605e-08,1.1889606261235586e-08,1.0712536262900082e-08,1.1845161704999517e-08,1.2093694846191204e-08,1.2076806791795666e-08,1.1990713009033379e-08,1.1242571764310895e-08]');
INSERT INTO "trials" VALUES(46,'1d22298de100528f103240884381345c',35,35,1,'ok',1,0,1.7986838203429832458e+09,1.87812263865800208578e-08,NULL,NULL,NULL,3.05262760972396796077e-01,1.0,1.782255690012499727e-01,0.035011828,1.79868380533698940275e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','dccf04728ff8dc87f7085c9946bd0bdf','','schedule 1
Y: split r by 4 into r.tile r
sum: compute_at Y r.tile
sum: split c by 4 into c.step c
sum: reorder c.step r
sum: unroll r
sum: vectorize c
mean: compute_at Y r.tile
mean: vectorize r
squares: compute_at Y r.tile
squares: split c by 4 into c.step c
squares: reorder c.step r
squares: unroll r
squares: vectorize c
rstd: compute_at Y r.tile
rstd: vectorize r
Y: split c by 4 into c.step c
Y: reorder c.step r
Y: unroll r
Y: vectorize c
','7b5dd00c05a4a8b2255305a1ed565a00','{"Y.interleave":1,"Y.rows":4}','[1.8716367795734632e-08,1.8747052217855136e-08,1.869294364665742e-08,1.9539712507243397e-08,1.8705830630348977e-08,1.8810867938645717e-08,1.876437614040368e-08,1.9435854615052632e-08,1.3600734665319133e-07,1.889106487148103e-08,1.878122638658002e-08,1.8722265001408585e-08,1.8741167880478535e-08,1.951153507374576e-08,1.8797744478264265e-08,1.8844881386518292e-08,1.8822858758126824e-08,1.8721610480546615e-08,1.6966370869605917e-07,1.8792875318066157e-08,1.873389461023829e-08,1.872639565380292e-08,1.876590326023857e-08,1.8819118392163485e-08,1.868566750724529e-08]');
INSERT INTO "trials" VALUES(47,'23c614f4351f40e00c5cdc1c410d5cf9',37,37,1,'ok',1,0,1.79868382058402013776e+09,1.56905606371725473628e-08,NULL,NULL,NULL,1.81596455128119858846e-02,1.0,1.63256047718079555508e-01,0.037399851,1.79868380590600681302e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','be7d8df00bfad8e029447344fb6af68b','','schedule 1
Y: split i by 4 into i.step i
Y: vectorize i
','109911f4049c1ccfc2f61cf0ba39d69d','{}','[1.5629951736241695e-08,1.5576539543607375e-08,1.592551401869159e-08,1.5556638478811332e-08,1.5699278180517097e-08,1.5780668152846243e-08,1.5621534188641132e-08,1.5547481059126766e-08,1.559626865671642e-08,1.582750553666677e-08,1.598398277990567e-08,1.6857839297987626e-08,1.6100320296695886e-08,1.5497222714173015e-08,1.6146246590627326e-08,1.562991248748668e-08,1.5971772428884028e-08,1.5646324128348054e-08,1.5925273418553347e-08,1.5669761442176005e-08,1.596679620169858e-08,1.5602139549736547e-08,1.5556058289387462e-08,1.5690560637172547e-08,1.5784570002981186e-08]');
INSERT INTO "trials" VALUES(48,'e652805033fb3946fc0892e8afb14ec2',36,36,1,'ok',1,0,1.79868382046199297907e+09,2.1673839132915e-08,NULL,NULL,NULL,2.44106978412472197526e-01,1.0,3.41455936123626402345e-01,5.45636260000000039571e-02,1.79868380600099706653e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','e4aaa569418bfdd4b7bdea6c6c478939','','schedule 1
Y: split n by 4 into n.block n
Y: reorder n.block m n
product: compute_at Y n.block
Y: split n by 16 into n.tile n
Y: vectorize n
product: reorder m n
product: split k by 4 into k.panel k
product: split n by 2 into n.tile n
product: split m by 4 into m.tile m
product: split k by 4 into k.step k
product: reorder k.panel m.tile n.tile k.step m n k
product: unroll m
product: unroll n
product: vectorize k
product: unroll k.step by 4
','8ad1cbb6c0369e7feced1ff90298a3d9','{"product.dot_products":1,"product.tile_vectors":2,"product.unroll":4}','[2.155763931905077e-08,2.140303526774166e-08,2.1684630695802924e-08,2.353272183190216e-08,2.1358395105306506e-08,2.1637291755659977e-08,2.2510180236709434e-08,2.1570579628587508e-08,2.2591415012942194e-08,2.217399751496668e-08,2.1417269058494834e-08,2.141030583397584e-08,2.1482090478943202e-08,2.193396489871324e-08,2.2737541673977893e-08,2.140087765171324e-08,2.2126690635165212e-08,2.2551100785485118e-08,2.2335986830236335e-08,2.2818230551026332e-08,2.1673839132915e-08,2.1398729924792476e-08,1.0827011469656766e-07,2.1330951607664826e-08,2.139546937991937e-08]');
INSERT INTO "trials" VALUES(49,'02f17fc5247bdaffa17a6c7b21fffad3',39,39,1,'ok',1,0,1.79868382083901762963e+09,1.98675278825322943442e-08,NULL,NULL,NULL,2.41810919776122096314e-01,1.0,3.70605734574418033133e-01,0.036314499,1.79868380658498096466e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','fe34c35e302c49bd33adfcfdde0ef471','','schedule 1
C: reorder m n
C: split n by 4 into n.block n
C: reorder n.block m n
C: split k by 4 into k.panel k
C: split n by 2 into n.tile n
C: split m by 4 into m.tile m
C: split k by 4 into k.step k
C: reorder k.panel m.tile n.tile k.step m n k
C: unroll m
C: unroll n
C: vectorize k
C: unroll k.step by 4
','95a0e7e89822b5f0d44a7a2fb670cd70','{"C.dot_products":1,"C.tile_vectors":2,"C.unroll":4}','[1.9993871174491267e-08,1.968178182981446e-08,2.008358755338621e-08,2.0330776028277636e-08,2.0053306768048468e-08,6.053314750942488e-08,2.0050726392251813e-08,1.965990295544773e-08,1.976258724073528e-08,1.9632932155491e-08,1.9280435849612253e-08,2.0985809859833804e-08,1.978443716947872e-08,2.0565575229993073e-08,1.959496143958869e-08,1.948071873652859e-08,1.9718699472074496e-08,1.002734747801396e-07,2.0059761355660283e-08,1.9867527882532294e-08,1.9812790559065445e-08,1.991635131654548e-08,1.9543426739160742e-08,1.643665500596064e-07,1.9838921761998685e-08]');
INSERT INTO "trials" VALUES(50,'6473baef920261f03cac74ef1d3be733',38,38,1,'ok',1,0,1.79868382069699478146e+09,1.10432301636028757502e-08,NULL,NULL,NULL,4.25215743912907062629e-01,1.0,5.03997059073155395658e-01,0.027664398,1.79868380659701085095e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','05f83baf4ec4a7aa025864c3f172252d','','schedule 1
C: reorder m n
C: split n by 4 into n.block n
C: reorder n.block m n
C: split k by 4 into k.panel k
C: split n by 4 into n.tile n
C: split m by 4 into m.tile m
C: reorder k.panel m.tile n.tile k m n
C: unroll k
C: unroll m
C: vectorize n
','986a252c6b4210c2d6debb39ae175d91','{}','[1.1332933769362365e-08,1.0576151134985665e-08,1.1269129482935497e-08,1.14466068651536e-08,1.0586999072834038e-08,1.1009729397814857e-08,1.0574827422959627e-08,1.2038492042510443e-08,1.1043230163602876e-08,1.0564657552399672e-08,1.1747232082488167e-08,1.1238349759770696e-08,1.2810040232856084e-08,1.1152067534330804e-08,1.1033656741385078e-08,1.0982213787624679e-08,1.0578341039129336e-08,1.0935387642410585e-08,1.153144444322941e-08,1.1295099169741697e-08,1.0573598843382202e-08,1.1546734901031973e-08,1.0837468968304372e-08,1.0564260401200785e-08,1.2654697387464477e-08]');
INSERT INTO "trials" VALUES(51,'5a89ddfd77f8ce809e5f86b648a5dbb4',41,41,1,'ok',1,0,1.79868382110600471494e+09,5.16702385317310639196e-09,NULL,NULL,NULL,7.28350733156317570182e-02,1.0,0.0,1.79866990000000018246e-02,1.79868380715701580048e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','86564a023ce86a6908901b4c9b5594fb','','schedule 1
C: split i by 4 into i.step i
C: vectorize i
','369d37dc87c21038f2aef15d5b84f3c5','{}','[5.167023853173106e-09,5.175181878306878e-09,5.1673601407648915e-09,5.287598890054412e-09,5.156904009052358e-09,1.6427068560967432e-08,5.1574019317957815e-09,5.158769862349598e-09,5.299940674250045e-09,5.156527914692445e-09,5.130393082004239e-09,5.110169969782011e-09,5.2850543464374595e-09,5.7887365033057983e-08,5.16410998552822e-09,5.166588344651295e-09,5.200375092998263e-09,5.163770060428303e-09,5.304801788729558e-09,5.30178930448944e-09,5.156031301692327e-09,5.156335718852476e-09,5.2398613982891355e-09,5.309046608504284e-09,5.159913568842311e-09]');
INSERT INTO "trials" VALUES(52,'f566910e932a93db0bceaddb6a84998c',40,40,1,'ok',1,0,1.79868382098498344424e+09,7.29338726144663488781e-08,NULL,NULL,NULL,1.15503515837435885571e-01,1.0,0.0,4.42414440000000047659e-02,1.79868380719901919365e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','f01e5fc62baaff309c5b589abb5bee5e','','schedule 1
Y: reorder n c y x
Y: split y by 2 into y.tile y
Y: split x by 4 into x.block x
Y: reorder n c y.tile x.block y x
Y: split ky by 2 into ky.panel ky
Y: split x by 4 into x.tile x
Y: reorder ky.panel x.tile kx ky y x
Y: unroll kx
Y: unroll ky
Y: unroll y
Y: vectorize x
','d97357dce796034dc9f6aa9a4531b49a','{"Y.unrolled_axes":2}','[7.308573963542507e-08,7.320682598845283e-08,7.854114202049781e-08,7.293387261446635e-08,7.40436114352392e-08,7.015370946246113e-08,7.060420904945633e-08,6.999548150240045e-08,7.816819486246237e-08,7.344594700226686e-08,7.906786133960047e-08,7.975411132194814e-08,7.677239014275461e-08,7.304874865653309e-08,7.031212563915267e-08,7.557392955072769e-08,8.051439582861029e-08,7.27750583688914e-08,6.998267957208355e-08,7.011217634709587e-08,7.057295099207741e-08,7.033500352858151e-08,7.066992544661697e-08,7.028881351141262e-08,6.993660387967388e-08]');
INSERT INTO "trials" VALUES(53,'6ab687a6bfe03085513edcbb236873a9',43,43,1,'ok',1,0,1.79868382141499519345e+09,5.08275717578043153025e-09,NULL,NULL,NULL,7.32385057345262685535e-02,1.0,7.68724803530714928534e-01,1.7745610999999997942e-02,1.79868380776401305199e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','420c1400c9bea4bdb2f92ed516609c68','','schedule 1
C: split i by 4 into i.step i
C: vectorize i
','369d37dc87c21038f2aef15d5b84f3c5','{}','[5.132785811457652e-09,5.0133247102542785e-09,5.3995457940832916e-09,4.99764580104859e-09,5.386861240910568e-09,5.15186627665821e-09,5.053671981659411e-09,5.045760981624856e-09,5.140478437031693e-09,5.0034492507774955e-09,5.043789996147361e-09,5.0827482548521165e-09,5.7681352417354524e-09,5.059832609435475e-09,5.123297998836239e-09,5.357749235348665e-09,5.118705999592812e-09,5.347872155280965e-09,5.380804423742319e-09,4.988377473822412e-09,5.0827571757804315e-09,5.022160777456999e-09,4.991607991241374e-09,4.995422712729052e-09,5.2329257083483194e-09]');
INSERT INTO "trials" VALUES(54,'5a9f3b43041359a00a4094cfb875aeca',42,42,1,'ok',1,0,1.7986838212660119533e+09,5.21440468011575303675e-09,NULL,NULL,NULL,7.15856946622136502966e-02,1.0,0.0,0.017150684,1.79868380778501486772e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','ab078a8734e61dba13626200bf62fc4b','','schedule 1
C: split i by 4 into i.step i
C: vectorize i
','369d37dc87c21038f2aef15d5b84f3c5','{}','[5.476158402043897e-09,5.087026997426209e-09,5.158897949424912e-09,5.588640115559224e-09,5.848738368681365e-09,5.253359496543415e-08,5.479670098760244e-09,5.604434142679446e-09,5.493804327723321e-09,5.161363336702852e-09,5.198309143836324e-09,5.1566816204105606e-09,5.175537839566016e-09,5.156606302758038e-09,5.207068675680414e-09,5.119132295740105e-09,5.44846579914613e-09,5.1269873268750884e-09,5.2345691038570185e-09,5.204760309467227e-09,5.214404680115753e-09,5.3891186117209045e-09,5.221222246173744e-09,5.156531455095105e-09,5.68809203368243e-09]');
INSERT INTO "trials" VALUES(55,'5a356bdb87e35ed57dbc7cfc2ccffaa9',45,45,1,'ok',1,0,1.79868382196200489995e+09,4.03542159022631657288e-08,NULL,NULL,NULL,0.00931015310530372,1.0,7.01683776760924499127e-02,4.64305000000000064885e-02,1.79868380835298585893e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','9ca9d6021917b1cec3a58d1822c7062b','','schedule 1
C: split i by 4 into i.step i
C: vectorize i
','369d37dc87c21038f2aef15d5b84f3c5','{}','[4.017845567979257e-08,4.0117682510345934e-08,4.0830705660528745e-08,4.021317164788503e-08,4.097281647096671e-08,4.1248740115540625e-08,4.054446460980036e-08,4.222760997364687e-08,4.015674351828393e-08,4.090410793880255e-08,3.995737892670157e-08,3.998697406800655e-08,4.005681954496381e-08,4.0354215902263166e-08,4.259291392599169e-08,3.9960006814600284e-08,2.0214656756972747e-07,4.024964625025268e-08,3.9994526061581806e-08,4.193165093585027e-08,4.076149943393853e-08,4.07612195817878e-08,3.995516426184071e-08,4.0721043589436254e-08,4.027302711947227e-08]');
INSERT INTO "trials" VALUES(56,'fa3936dd370e6faeebd69a876dae89fa',44,44,1,'ok',1,0,1.79868382172700309751e+09,5.48716898509832459425e-09,NULL,NULL,NULL,4.69713957113598035153e-02,1.0,0.0,1.74657110000000018179e-02,1.79868380835700941082e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','814b61cc5808ccd72a3d3405f2902267','','schedule 1
Y: split i by 4 into i.step i
Y: vectorize i
','109911f4049c1ccfc2f61cf0ba39d69d','{}','[5.323510687124618e-09,4.9422133023859965e-09,5.552963096585433e-09,5.746192075964128e-09,4.8974193956179715e-09,1.0743807238356433e-08,1.1492269841099304e-08,1.023176197480923e-08,7.00168823860439e-09,6.960398535249924e-09,1.1273835873877636e-08,8.625573556104215e-09,8.406986673567084e-09,5.020117865639896e-09,5.044317491553672e-09,5.822339250314008e-09,4.99095212310702e-09,4.938676302510942e-09,4.974832579364295e-09,4.9692058185580964e-09,6.300014907573048e-09,5.084558684558685e-09,5.056575856493487e-09,5.487168985098325e-09,5.475993722701434e-09]');
INSERT INTO "trials" VALUES(57,'df1c60fa1bca7cbb329956ad64613bf0',47,47,1,'ok',1,0,1.79868382264701414112e+09,1.13214544019988159627e-08,NULL,NULL,NULL,2.42253834277746077363e-01,1.0,1.44931162201314855941e-01,1.14808929999999989601e-02,1.79868380889798402779e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','ffe26bec01fc50bd8f2548222fb82eca','','schedule 1
Y: split r by 4 into r.tile r
squares: compute_at Y r.tile
squares: split c by 4 into c.step c
squares: reorder c.step r
squares: unroll r
squares: vectorize c
gain: compute_at Y r.tile
gain: vectorize r
Y: split c by 4 into c.step c
Y: reorder c.step r
Y: unroll r
Y: vectorize c
','7db3dbaa0bb1a1b253bef56d94fac54c','{"Y.interleave":1,"Y.rows":4}','[1.2200368173901542e-08,3.39702311962423e-08,1.1759324682383313e-08,1.132599160385235e-08,1.1245489449899766e-08,1.143737981445038e-08,1.0958185124609701e-08,1.1574855351976856e-08,1.179702529081544e-08,1.0877571725179312e-08,1.1389849129257176e-08,1.0861557210870407e-08,1.1412130164660902e-08,1.0974927819051206e-08,1.1246803560257689e-08,1.1245447899679469e-08,1.1347393871239809e-08,1.1326271474933619e-08,1.123898245574294e-08,5.1275925239106735e-08,1.102820078962211e-08,1.1064437508960376e-08,1.0958508519583979e-08,1.1321454401998816e-08,1.0958857893306766e-08]');
INSERT INTO "trials" VALUES(58,'bb9600698f20103d14509e897f75e54d',46,46,1,'ok',1,0,1.79868382237998700144e+09,1.23158741966561377631e-08,NULL,NULL,NULL,5.11616831616304931773e-02,1.0,0.0,0.023935742,1.7986838089570059777e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','ac533922b0612ba0b4012bccf717840f','','schedule 1
Y: split i by 4 into i.step i
Y: vectorize i
','109911f4049c1ccfc2f61cf0ba39d69d','{}','[1.2236853456243914e-08,1.2253692441355343e-08,6.218429339901237e-08,1.2195000621813209e-08,1.2315874196656138e-08,1.2280884761752282e-08,1.2530382669352065e-08,1.2517999674214042e-08,1.2391500281654878e-08,1.2675332399846346e-08,1.2340773696352067e-08,1.2227425863537079e-08,1.2245475887704196e-08,1.236365306197421e-08,1.2178047302894305e-08,1.2298703038421725e-08,1.263928176116099e-08,1.241622113525196e-08,1.3170896448969456e-08,1.2478801448798157e-08,1.223316611760008e-08,1.2242338980977429e-08,1.2261311884824447e-08,1.2536023443439026e-08,1.2261473467801581e-08]');
INSERT INTO "trials" VALUES(59,'155b5791a201e44a18b328f1c456293c',49,49,1,'ok',1,0,1798683822.969,5.97623963156158778935e-09,NULL,NULL,NULL,4.43405395197962043374e-02,1.0,1.35117489504185728232e-01,2.18240049999999970176e-02,1.79868380949701523775e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','d6462bb2f09af46b37c7173f4621b3e3','','schedule 1
Y: split i by 4 into i.step i
Y: vectorize i
','109911f4049c1ccfc2f61cf0ba39d69d','{}','[5.7791473725091865e-09,5.587392218960216e-09,7.599513898589188e-09,7.690298507462687e-09,6.168402110217328e-09,7.289180036640204e-09,5.6116480793060714e-09,5.49862795382742e-09,7.557328553204591e-09,5.787042215202309e-09,6.751527777777778e-09,6.187232893359889e-09,5.5004207295946146e-09,5.952394048568522e-09,7.677851190476191e-09,5.6329609581941726e-09,6.108079334411104e-09,5.976239631561588e-09,6.934010637662105e-09,5.599915405257356e-09,5.647772644547109e-09,6.073658230779222e-09,5.75696949819613e-09,5.366499139335532e-09,6.30888366551824e-09]');
INSERT INTO "trials" VALUES(60,'cf9311f713518d2b9d0b2b79b28b856d',48,48,1,'ok',1,0,1.79868382276799535749e+09,1.29404858875399201309e-08,NULL,NULL,NULL,4.6303938156703458584e-02,1.0,0.0,0.024161173,1.79868380957699871064e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','921a46a4ed8e14d84f7979287d08512c','','schedule 1
Y: split i by 4 into i.step i
Y: vectorize i
','109911f4049c1ccfc2f61cf0ba39d69d','{}','[1.2933025641025643e-08,1.303301776984558e-08,1.3022338359681476e-08,1.298343577455985e-08,1.2929422762327646e-08,1.294048588753992e-08,1.312831761067329e-08,1.2873089849288451e-08,1.2927061610154218e-08,1.2912691641459191e-08,1.324872165693921e-08,1.2935015037295141e-08,1.3058841029621007e-08,1.3111978792587853e-08,1.2991451086315182e-08,1.2947189960246318e-08,1.2936636586092156e-08,1.2844812419146184e-08,1.2875907158362556e-08,1.2863709521663554e-08,1.3149590295733158e-08,1.2923653482011362e-08,1.2955555842746002e-08,6.481333644266522e-08,1.2900187957741915e-08]');
INSERT INTO "trials" VALUES(61,'0a3a7ab81304933d3e93683f2dc53a37',51,51,1,'ok',1,0,1.79868382333101773261e+09,5.17458534149624434662e-09,NULL,NULL,NULL,4.55700715452816290662e-02,1.0,0.0,0.0148253,1.79868381011700773238e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','516dc57b6f363f95cc570ad86c2d57f3','','schedule 1
Y: split i by 4 into i.step i
Y: vectorize i
','109911f4049c1ccfc2f61cf0ba39d69d','{}','[5.16485518100876e-09,5.5462226973871105e-09,6.020626390021242e-09,5.466555485984009e-09,5.167899371894321e-09,5.775884611608089e-09,5.427478138320607e-09,5.174585341496244e-09,5.164587354400708e-09,5.168086062377664e-09,5.482805846115682e-09,5.167340135644145e-09,5.188710444182634e-09,5.157481826625227e-09,5.1650128420683465e-09,5.1709045457127955e-09,6.914907699467398e-09,5.167035459423577e-09,5.1854548272922205e-09,1.5443722517215632e-08,5.168380899431678e-09,5.165423676253973e-09,5.522745938686433e-09,5.478538686695753e-09,5.162438161189059e-09]');
INSERT INTO "trials" VALUES(62,'bb69497996fdf85ef4d74e9ea687db48',50,50,1,'ok',1,0,1.79868382317700529092e+09,1.18725672549108571783e-08,NULL,NULL,NULL,1.32354331468267482491e-02,1.0,1.47177466613605256728e-01,3.75720749999999964474e-02,1.79868381019699120522e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','bd77e016874e9dfcf9968f76ad090fab','','schedule 1
Y: split i by 4 into i.step i
Y: vectorize i
','109911f4049c1ccfc2f61cf0ba39d69d','{}','[2.21587969924812e-08,2.181315783642447e-08,2.1421603699502662e-08,2.1563579109721093e-08,2.273589218328841e-08,2.1451209530738452e-08,2.133381955467845e-08,2.219876690702735e-08,2.141471319481442e-08,2.146951624301347e-08,2.1554854223023745e-08,1.1380415570979005e-08,1.1219867760694653e-08,1.1341564940310563e-08,1.1872567254910857e-08,1.133390321508287e-08,1.1398612732486315e-08,1.1547942551008776e-08,1.1393389994918932e-08,1.1725638308780804e-08,1.1281741006519394e-08,1.1325703132932455e-08,1.1450240670479643e-08,1.1322963302227056e-08,1.1918622688723576e-08]');
INSERT INTO "trials" VALUES(63,'a647adcfc85284408f6acd91781f84fc',52,52,1,'ok',1,0,1.79868382346000528328e+09,1.18425353071694387384e-08,NULL,NULL,NULL,2.384011797563373794e-02,1.0,1.32379242519808953959e-01,0.042382831,1.79868381068501925462e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','668c4507d444bd533a4741c9c6a99e75','','schedule 1
Y: split i by 4 into i.step i
Y: vectorize i
','109911f4049c1ccfc2f61cf0ba39d69d','{}','[1.43868061746352e-08,1.2425470083010832e-08,1.1595713220675943e-08,1.1789805076589479e-08,1.1708170242867247e-08,1.1595169240495955e-08,1.154820681098756e-08,1.2022426496062083e-08,1.2184087138426025e-08,1.1872068230277187e-08,1.1705444486655903e-08,1.2081001041776406e-08,1.156596798550287e-08,1.1948543273846011e-08,1.2315307134407896e-08,1.1739729064039409e-08,1.1842535307169439e-08,1.192772553942351e-08,1.1564665609084078e-08,1.1543372922713975e-08,1.2313355650467505e-08,1.1571989706081539e-08,1.164394325124977e-08,1.2031985747886634e-08,1.2177675907209548e-08]');
INSERT INTO "trials" VALUES(64,'ef8fcbe81acb74d841267294c91cfa30',53,53,1,'ok',1,0,1.79868382359301590914e+09,1.34473399361368181289e-08,NULL,NULL,NULL,1.79418982103986303366e-02,1.0,9.76566850346224785139e-02,6.67759340000000090054e-02,1.79868381075699615475e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','3b2238bf2b750eb69874fb8a6175b4f3','','schedule 1
Y: split i by 4 into i.step i
Y: vectorize i
','109911f4049c1ccfc2f61cf0ba39d69d','{}','[1.3436360666004112e-08,1.4334175344306347e-08,1.4103033082965426e-08,1.3367453142849084e-08,1.3434747156090846e-08,1.3324932154660504e-08,1.3427539707920264e-08,1.3397883825227595e-08,1.9690590709950564e-08,1.3338597251210964e-08,1.462372117218658e-08,1.339334337481538e-08,1.3828096539162113e-08,1.3407428405492484e-08,1.3706285361864155e-08,1.4195490679824562e-08,1.3230420895734261e-08,1.338473751058425e-08,1.3463834457650713e-08,1.4463473086140508e-08,1.3530459936361006e-08,1.3447339936136818e-08,1.3945001008538964e-08,1.3425583243853802e-08,1.356184466671142e-08]');
INSERT INTO "trials" VALUES(65,'51a52bc695067316c4db592521321ce3',54,54,1,'ok',1,0,1.79868382371798014645e+09,4.54439409511351962225e-08,NULL,NULL,NULL,6.4895929593600965024e-02,1.0,2.99577194313626060662e-01,0.048656975,1.79868381105001425741e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','3d8d6af173a81419b7f589ddb06f23c3','','schedule 1
Y: split r by 4 into r.tile r
peak: compute_at Y r.tile
peak: split c by 4 into c.step c
peak: reorder c.step r
peak: unroll r
peak: vectorize c
E: compute_at Y r.tile
E: split c by 4 into c.step c
E: unroll r
E: vectorize c
sum: compute_at Y r.tile
sum: split c by 4 into c.step c
sum: reorder c.step r
sum: unroll r
sum: vectorize c
Y: split c by 4 into c.step c
Y: unroll r
Y: vectorize c
','29bcd034f149aa196121aa3676aa406a','{"E.inline":0,"E.interleave":0,"Y.interleave":0,"Y.rows":4}','[4.536580450117568e-08,4.5377200145164216e-08,5.574553044740903e-08,4.53611684040359e-08,6.111421573074481e-08,4.7429627818859624e-08,4.540371845949535e-08,4.537071509648127e-08,4.834653600108888e-08,4.6716751269035535e-08,4.5443940951135196e-08,4.5411796782695624e-08,4.9672494437128195e-08,4.542608782038546e-08,4.542977196329609e-08,4.7357668544430314e-08,4.706487971206669e-08,4.5418062876506024e-08,4.5411799436824415e-08,4.538490531765133e-08,4.991835345375329e-08,4.5404782109519294e-08,4.5518093076049944e-08,4.762312243969048e-08,4.625891709129006e-08]');
INSERT INTO "trials" VALUES(66,'3d92959f145884d0b48394364fabcb2e',55,55,1,'ok',1,0,1.79868382384499597551e+09,4.85125035207017280165e-09,NULL,NULL,NULL,5.08329514778655122686e-02,1.0,6.84905237895263474534e-01,0.016313765,1.79868381109801244734e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','3add69356ba7537313f7ffb1796cd5bb','','schedule 1
Y: split i by 4 into i.step i
Y: vectorize i
','109911f4049c1ccfc2f61cf0ba39d69d','{}','[5.5606527378293015e-09,4.6439311372583916e-09,5.4415120626001346e-09,4.900164877321478e-09,4.825235820164155e-09,4.630363243326707e-09,4.801704897993202e-09,4.93746278690099e-09,4.618740557141024e-09,4.908941850260958e-09,5.029591085366452e-09,4.851250352070173e-09,4.605114173858626e-09,4.61255353442321e-09,4.691586715867159e-09,4.9838844371047346e-09,4.8231122319297074e-09,4.956794767912953e-09,4.735372551352209e-09,4.990893894694972e-09,4.742879245377186e-09,4.618303666709352e-09,4.906119244446497e-09,5.028528955786251e-09,4.879622459344483e-09]');
INSERT INTO "trials" VALUES(67,'a3b01d060b72c81d6dbe37b93e006975',57,57,1,'ok',1,0,1.79868382430099844936e+09,7.11700798000192289645e-09,NULL,NULL,NULL,7.79353420182970907381e-02,1.0,5.206186522199344191e-01,1.45431010000000009857e-02,1.79868381141199159623e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','3b1c969abe1bf8d2907d203d4a4ef6be','','schedule 1
Y: split r by 4 into r.tile r
Y: split c by 4 into c.step c
Y: reorder c.step r
Y: unroll r
Y: vectorize c
','36e140722f32617a2955f29814d78ef3','{"Y.rows":4}','[7.486172888535874e-09,3.204899685581674e-08,7.117007980001923e-09,3.5759431780170666e-08,6.8169139996424105e-09,7.192843606418803e-09,7.043120810196507e-09,1.710517456315193e-08,6.5902466559474524e-09,7.651706867009358e-09,7.677067870533324e-09,6.592151022194244e-09,1.3292908184790634e-08,6.717569022584376e-09,7.300314380911437e-09,7.431906614785992e-09,7.274683215042177e-09,7.101910318337892e-09,7.078177376285438e-09,7.216732729331823e-09,7.07741381425592e-09,6.950713047170812e-09,6.596840224923717e-09,6.988970103174394e-09,7.079820803309967e-09]');
INSERT INTO "trials" VALUES(68,'0b19218c395ec7ed936fbc56ced1cccd',56,56,1,'ok',1,0,1.79868382409299325946e+09,5.16566849261518207117e-09,NULL,NULL,NULL,7.04134386041226217889e-02,1.0,3.26932542867764242e-01,0.013581401,1.7986838114440174103e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','df5184816128612fc7749770089beb2d','','schedule 1
C: split i by 4 into i.step i
C: vectorize i
','369d37dc87c21038f2aef15d5b84f3c5','{}','[5.165668492615182e-09,5.117115907142045e-09,4.982233411625039e-09,4.988301762707135e-09,5.101157280391081e-09,5.243967883122315e-09,5.0105455804002185e-09,5.013463272873033e-09,5.0019301825401206e-09,5.3564322264071676e-09,5.098627686242581e-09,5.102140395244019e-09,4.973703679137946e-09,5.179052810631758e-09,5.380167386553142e-09,5.341930832633912e-09,5.461231096319959e-09,5.281034793483663e-09,6.1609499516785756e-09,4.9670081878839035e-09,5.4673693307968545e-09,5.6474489349604156e-09,5.056395138700642e-09,5.247818172624766e-09,5.595420768697916e-09]');
INSERT INTO "trials" VALUES(69,'db1166b323a0f8e9796d27d72e60dc19',58,58,1,'ok',1,0,1.79868382455800771718e+09,1.17337154408977629451e-08,NULL,NULL,NULL,2.32118589589578976084e-02,1.0,1.68370342323487520719e-01,0.015134113,1.79868381178000426292e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','0613ec800c36932d7916b7a7e9f2c297','','schedule 1
Y: split i by 4 into i.step i
Y: vectorize i
','109911f4049c1ccfc2f61cf0ba39d69d','{}','[1.2226184319715209e-08,1.1665248435054773e-08,1.1705488480606592e-08,1.1651835984595756e-08,1.8137898489932887e-08,1.1742028512351725e-08,1.1685023190277695e-08,2.4843140920775885e-08,1.1711698506943583e-08,1.1486303214850384e-08,1.1733715440897763e-08,7.337628630096802e-08,1.1599016802406633e-08,1.21939453691353e-08,1.1507779728806946e-08,1.1641948031024879e-08,1.1649754939054914e-08,1.17535153019024e-08,1.2098447361925694e-08,1.1682128339140535e-08,1.2014637679466362e-08,1.1750408496732027e-08,2.6680543805226547e-08,1.1849657159627545e-08,1.1644049720941807e-08]');
INSERT INTO "trials" VALUES(70,'b2e2d0569d17da1fba3bd7bb371ce842',59,59,1,'ok',1,0,1.79868382482499480252e+09,6.19984567901234638696e-09,NULL,NULL,NULL,1.45716545420107257413e-01,1.0,0.0,1.44781480000000014468e-02,1798683811.85001,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','b7940880f07b6ae9760c412be1112119','','schedule 1
Y: split c by 4 into c.tile c
Y: split r by 4 into r.step r
Y: reorder r.step c
Y: vectorize r
','b0ec313c9099babc2a0d3c0cdd1b13b9','{}','[6.1421842120504256e-09,6.0162767414577815e-09,8.108689897482794e-09,8.49953375228056e-09,6.356332976354395e-09,6.120674531540007e-09,5.965987477124023e-09,6.579225257581271e-09,6.222712738660737e-09,6.035301365259922e-09,1.9067975520845907e-08,6.494527495995729e-09,6.818997765885592e-09,6.08617797476986e-09,5.9518523252204715e-09,6.5690444305567955e-09,6.058260526834395e-09,6.037403673726554e-09,6.222652217224621e-09,6.199845679012346e-09,6.411562664682723e-09,6.061563515826863e-09,6.096869809788208e-09,6.198769654735122e-09,6.2559895365199015e-09]');
INSERT INTO "trials" VALUES(71,'23e1bc713d569e3a0c9faedcee6ce83e',60,60,1,'ok',1,0,1.79868382509399366377e+09,5.8635210610091510414e-09,NULL,NULL,NULL,4.20645413788095570706e-02,1.0,0.0,0.014049774,1.7986838122510135174e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','878d7910a7e38815089af9d5682c7063','','schedule 1
Y: split i by 4 into i.step i
Y: vectorize i
','109911f4049c1ccfc2f61cf0ba39d69d','{}','[5.624156093423945e-09,5.655667725879475e-09,5.667684685601819e-09,5.7823327042207224e-09,5.570963507785892e-09,1.830998924809056e-08,5.954206719765632e-09,5.721081995129474e-09,5.602341054847735e-09,5.595629058191454e-09,5.955990397904997e-09,5.931440925794674e-09,5.8830681993428e-09,6.940681256618425e-09,6.093073938603128e-09,5.874884993389024e-09,5.624532214761158e-09,5.863521061009151e-09,5.9085056231163445e-09,5.751748912837966e-09,5.539942827891247e-09,5.996753606488355e-09,5.570326882829507e-09,6.207561148153719e-09,5.9829912970067165e-09]');
INSERT INTO "trials" VALUES(72,'095ec79ed303d46e2673499ee96be49b',61,61,1,'ok',1,0,1.79868382545898866653e+09,1.82229845814977980088e-06,NULL,NULL,NULL,3.66241829359053444603e-02,1.0,0.888002855572205,0.1418481,1.79868381227100944518e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','7ae16164e47fbf293a2ea0119b6d7d7b','','schedule 1
score: inline
Y: split e by 4 into e.block e
Y: reorder g e.block l e
mixture: compute_at Y e.block
Y: split e by 16 into e.tile e
Y: vectorize e
mixture: reorder g l e
mixture: split s by 4 into s.panel s
mixture: split e by 4 into e.tile e
mixture: split l by 4 into l.tile l
mixture: reorder s.panel l.tile e.tile s l e
mixture: unroll s
mixture: unroll l
mixture: vectorize e
sum: split l by 4 into l.tile l
sum: split s by 4 into s.step s
sum: reorder s.step l
sum: unroll l
sum: vectorize s
weight: split l by 4 into l.tile l
peak: compute_at weight l.tile
peak: split s by 4 into s.step s
peak: reorder s.step l
peak: unroll l
peak: vectorize s
weight: split s by 4 into s.step s
weight: unroll l
weight: vectorize s
dot: reorder g l s
dot: split s by 4 into s.block s
dot: reorder g s.block l s
dot: split d by 4 into d.panel d
dot: split s by 2 into s.tile s
dot: split l by 4 into l.tile l
dot: split d by 4 into d.step d
dot: reorder d.panel l.tile s.tile d.step l s d
dot: unroll l
dot: unroll s
dot: vectorize d
dot: unroll d.step by 4
','997b4e966147c0597a1916ec3aaed692','{"dot.dot_products":1,"dot.tile_vectors":2,"dot.unroll":4,"score.inline":1,"sum.rows":4,"weight.interleave":0,"weight.rows":4}','[1.1019790518191841e-06,1.8222984581497798e-06,1.1247978142076503e-06,3.7032078651685392e-06,1.2698228782287822e-06,4.649703045685279e-06,1.197462962962963e-06,2.0704174641148326e-06,1.9568426501035197e-06,1.325837890625e-06,1.3327072847682118e-06,1.240081225033289e-06,2.0866827757125154e-06,6.4677e-06,1.1037548387096774e-06,2.0674348785871967e-06,1.1487045454545454e-06,2.902313432835821e-06,7.090620289855073e-06,1.9854154929577465e-06,7.902045634920635e-06,1.3299370078740157e-06,1.4497061170212765e-06,3.162640579710145e-06,1.5276372239747634e-06]');
INSERT INTO "trials" VALUES(73,'2de60f5230a4cadbbab74dcc6d7b1b86',63,63,1,'ok',1,0,1.79868382605198478697e+09,4.87936692165655429374e-07,NULL,NULL,NULL,9.34624384287241344315e-02,1.0,0.0,0.026811813,1.7986838126780078411e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','17ced013c62871fde03662b4e3498a3b','','schedule 1
Y: reorder n y x f
Y: fuse n y into n.fused
Y: fuse n.fused x into n.fused
Y: split f by 4 into f.block f
Y: reorder f.block n.fused f
Y: split c by 4 into c.panel c
Y: split f by 4 into f.tile f
Y: split n.fused by 4 into n.fused.tile n.fused
Y: split c by 2 into c.dot c
Y: unroll c
Y: reorder c.panel n.fused.tile f.tile c.dot ky kx n.fused f c
Y: unroll c.dot
Y: unroll ky
Y: unroll kx
Y: unroll n.fused
Y: vectorize f
padded: split y by 1 into y.tile y
padded: split x by 16 into x.step x
padded: vectorize x
','b8409d6b458983922188a2ca9197f926','{"Y.dot_instruction":1,"Y.lanes_along_rows":1,"Y.unrolled_axes":3,"padded.rows":1}','[5.204780354706686e-07,4.91391779396462e-07,7.217607563850688e-06,2.6481294964028777e-07,3.1335080751919514e-07,7.572637844611529e-07,7.764950794852384e-07,5.771886645962733e-07,4.2626832083092906e-07,7.459812446717818e-07,1.1030082028337061e-06,3.021367144432194e-07,3.5566525679758306e-07,7.224249644381224e-07,3.6030252707581223e-07,4.104571325648415e-07,7.84372178908494e-07,2.638305882352941e-07,4.879366921656554e-07,4.6414878048780485e-07,1.1891651972157772e-06,2.637657550535077e-07,2.8955669831223624e-07,7.929881297046902e-07,2.638367670364501e-07]');
INSERT INTO "trials" VALUES(74,'911d0658732b7ed7ccee931c6d2662fc',62,62,1,'ok',1,0,1.79868382575598955157e+09,8.44165542818611e-08,NULL,NULL,NULL,1.0,1.0,2.48557190484369472383e-01,0.049649621,1.79868381273501825329e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','2d7eebf7a210507b5fb239a82c98403a','','schedule 1
Y: split y by 2 into y.tile y
sum: compute_at Y y.tile
sum: split kx by 4 into kx.step kx
sum: reorder x ky kx.step y
sum: unroll y
sum: vectorize kx
Y: split x by 4 into x.step x
Y: unroll y
Y: vectorize x
','b384aa9aa7a9d0dac1b2ffe9cd978d74','{"Y.interleave":0,"Y.rows":2}','[3.765755043470921e-07,8.44160391566265e-08,8.743960496328184e-08,8.452907230917199e-08,8.441086974896457e-08,8.438786190596775e-08,8.807990886844991e-08,8.437854500616523e-08,8.438550455619304e-08,8.631836975782634e-08,8.688477472812015e-08,8.444109470026064e-08,8.436857215232626e-08,8.43582215472876e-08,8.780480809784901e-08,8.439608394064448e-08,8.440467550004219e-08,8.437584402430789e-08,8.644330070874114e-08,8.629993949347395e-08,8.459121505005178e-08,8.439747927592624e-08,8.653320955354882e-08,8.428900233624643e-08,8.44165542818611e-08]');
INSERT INTO "trials" VALUES(75,'03c3645ff612a6f001b7e3c4bc44accd',65,65,1,'ok',1,0,1.79868382665801644325e+09,2.08724988838832742604e-08,NULL,NULL,NULL,4.34761291040354214132e-01,1.0,3.1399007446112248143e-01,0.058871813,1.79868381316901302336e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','127f1042fbbbeab1db3bd9e630991469','','schedule 1
C: reorder m n
C: split n by 4 into n.block n
C: reorder n.block m n
C: split k by 4 into k.panel k
C: split n by 4 into n.tile n
C: split m by 4 into m.tile m
C: reorder k.panel m.tile n.tile k m n
C: unroll k
C: unroll m
C: vectorize n
','986a252c6b4210c2d6debb39ae175d91','{}','[2.0359390842357143e-08,2.0597866362636914e-08,2.038320047786772e-08,2.1505574692729462e-08,2.2463763440860213e-08,2.119145494979446e-08,2.159054016825955e-08,2.0244489064490362e-08,2.028246654655141e-08,2.02737506084699e-08,2.1066153066396352e-08,2.012900779439646e-08,2.0178119967793884e-08,1.941296838112149e-07,2.02930900621118e-08,2.0872498883883274e-08,2.010559382174911e-08,1.0649813020225985e-07,4.0982534611288604e-08,2.2392606860374574e-08,2.0296363473509786e-08,6.6824416480617e-08,2.0110925492816573e-08,8.138700854700855e-08,2.1783836575242126e-08]');
INSERT INTO "trials" VALUES(76,'31638419bf074bbe56833eb208caa244',64,64,1,'ok',1,0,1.7986838264090135097e+09,1.1561720281332871264e-07,NULL,NULL,NULL,0.0354529880347491,1.0,0.778148870120285,5.38965249999999937435e-02,1.79868381320900464059e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','dcefcf25795b7a65bb806ada94b4f413','','schedule 1
Y: split n by 4 into n.block n
Y: reorder n.block m n
product: compute_at Y n.block
Y: split n by 16 into n.tile n
Y: vectorize n
product: reorder m n
product: split k by 4 into k.panel k
product: split n by 2 into n.tile n
product: split m by 4 into m.tile m
product: split k by 4 into k.step k
product: reorder k.panel m.tile n.tile k.step m n k
product: unroll m
product: unroll n
product: vectorize k
product: unroll k.step by 4
','8ad1cbb6c0369e7feced1ff90298a3d9','{"product.dot_products":1,"product.tile_vectors":2,"product.unroll":4}','[1.1766355570918307e-07,1.1525908930462409e-07,1.1571879681917714e-07,1.1504235130756769e-07,1.178796733003566e-07,1.1722430457331448e-07,1.1521544953698277e-07,1.1565679723502304e-07,1.1902833352607841e-07,1.151603189716734e-07,1.1555446798710271e-07,1.1516258377628842e-07,1.2220808383233535e-07,1.1519992667725774e-07,1.1545179126828706e-07,1.1780974370815055e-07,1.1758699493462127e-07,1.1530252792475014e-07,1.1561720281332871e-07,1.159643930635838e-07,1.175625e-07,1.1517667802985776e-07,1.1557572267649431e-07,1.1530035825725182e-07,1.201059610284792e-07]');
INSERT INTO "trials" VALUES(77,'51ed1f7625437116e34495c48be71b92',66,66,1,'ok',1,0,1.79868381358900666236e+09,1.77246197382384154369e-07,NULL,NULL,NULL,1.0,1.0,0.0,9.63281959999999909394e-02,1.79868381355400371555e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','900a5ba7a13721d5527896356a06366b','','schedule 1
Y: reorder n c y x
Y: fuse n c into n.fused
Y: fuse n.fused y into n.fused
Y: fuse n.fused x into n.fused
Y: split n.fused by 288 into n.fused.block n.fused
Y: reorder n.fused.block n.fused
Y: split ky by 3 into ky.panel ky
Y: split n.fused by 48 into n.fused.tile n.fused
Y: reorder ky.panel n.fused.tile ky kx n.fused
Y: unroll ky
Y: unroll kx
Y: vectorize n.fused
','5422899abfce5bc2930791c68aa49c56','{"Y.column_block":288,"Y.tile_vectors":12,"Y.unrolled_axes":2}','[1.7333691629955947e-07,1.7628440207972268e-07,2.3758381808566896e-07,1.794748218527316e-07,1.7355204594400575e-07,1.7353089205137107e-07,1.734187055353115e-07,1.761347320964106e-07,5.940535399788658e-07,1.7626306413301661e-07,1.768923158265774e-07,1.7724619738238415e-07,1.8837344913151365e-07,1.7932341307214165e-07,3.7938766361843284e-07,1.7610394537177543e-07,1.7384926923754182e-07,2.4642360507561273e-07,1.7856738112835674e-07,1.868518121763971e-07,1.9201588191330344e-07,6.268306451612903e-07,1.7620050125313283e-07,1.8184742776603242e-07,1.7609781818181818e-07]');
INSERT INTO "trials" VALUES(78,'3dd82163cbbf946766e8ead40d48b94c',68,68,1,'ok',1,0,0.0,3.34718e-05,NULL,NULL,NULL,NULL,NULL,1.0901001279124541976e-01,0.109403872,1.79868382797601366043e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','90353a43361d8db294e3a5b81685f156','','schedule 1
C: reorder m n
C: split n by 64 into n.block n
C: reorder n.block m n
C: split k by 64 into k.panel k
C: split n by 8 into n.tile n
C: split m by 6 into m.tile m
C: reorder k.panel m.tile n.tile k m n
C: unroll m
C: vectorize n
C: unroll k by 4
','fa6bb6b83181e13503b780b2836556de','{"C.column_block":64,"C.pack_panels":0,"C.pack_strips":0,"C.panel_stays":0,"C.tile_rows":6,"C.unroll":4}','[2.8220961538461538e-05,3.2236305555555556e-05,4.977253125e-05,3.0000190476190475e-05,2.9263323529411765e-05,6.822174285714286e-05,3.33516e-05,3.4730333333333335e-05,9.704113793103448e-05,4.311981818181818e-05,4.2356541666666665e-05,2.8775916666666667e-05,4.449974285714286e-05,4.383626086956522e-05,0.0002099604347826087,3.34718e-05,4.4748166666666666e-05,3.129739130434783e-05,3.6389375e-05,2.8226107142857145e-05,3.0770305555555554e-05,5.965148484848484e-05,2.821264705882353e-05,2.9414250000000004e-05,2.8218617647058824e-05]');
INSERT INTO "trials" VALUES(79,'c3f351a95614abd24a24991fdb4a9f15',67,67,1,'ok',1,0,0.0,2.24745151515151503373e-05,NULL,NULL,NULL,NULL,NULL,1.02856910741085924576e-01,1.95459451999999977989e-01,1.79868382804199600224e+09,'Strop 0.1.0+7f44bc8d, LLVM 19.1.7','53960244b2258bad409a3ef7da275cf0','','schedule 1
C: reorder m n
C: split n by 64 into n.block n
C: reorder n.block m n
C: split k by 64 into k.panel k
C: split n by 8 into n.tile n
C: split m by 6 into m.tile m
C: reorder k.panel m.tile n.tile k m n
C: unroll m
C: vectorize n
C: unroll k by 4
','fa6bb6b83181e13503b780b2836556de','{"C.column_block":64,"C.pack_panels":0,"C.pack_strips":0,"C.panel_stays":0,"C.tile_rows":6,"C.unroll":4}','[0.00024999510344827586,1.88288e-05,1.993848148148148e-05,1.8812745098039215e-05,3.677903703703704e-05,1.8815607142857144e-05,3.158894444444445e-05,3.05669375e-05,2.225069696969697e-05,1.880002222222222e-05,4.0413907407407406e-05,3.074804e-05,2.007190909090909e-05,1.881012e-05,3.0320222222222223e-05,2.247451515151515e-05,1.8898555555555553e-05,3.067245283018868e-05,2.670669696969697e-05,2.227002631578947e-05,2.436426666666667e-05,2.5479714285714284e-05,3.68373e-05,1.8807999999999997e-05,1.8802425925925924e-05]');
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
INSERT INTO "workloads" VALUES(1,1,1,'{"K":3,"M":2,"N":16}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(2,1,1,'{"K":3,"M":8,"N":16}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(3,1,1,'{"K":3,"M":8,"N":16}','cpu:sse2',1,'warm','["B"]');
INSERT INTO "workloads" VALUES(4,2,1,'{"K":2,"N":9}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(5,2,1,'{"K":3,"N":20}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(6,3,1,'{"N":3,"V":4}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(7,4,1,'{"N":8}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(8,5,1,'{"C":8,"R":2}','cpu:sse2',2,'cold','["scale"]');
INSERT INTO "workloads" VALUES(9,1,1,'{"K":3,"M":8,"N":16}','cpu:sse2',2,'warm','[]');
INSERT INTO "workloads" VALUES(10,1,2,'{"K":3,"M":8,"N":16}','cpu:avx2',1,'warm','[]');
INSERT INTO "workloads" VALUES(11,1,3,'{"K":3,"M":8,"N":16}','cpu:avx512',1,'warm','[]');
INSERT INTO "workloads" VALUES(12,1,4,'{"K":3,"M":8,"N":16}','opencl',1,'warm','[]');
INSERT INTO "workloads" VALUES(13,6,1,'{"n":3}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(14,7,1,'{"N":4}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(15,8,1,'{"N":4}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(16,9,1,'{"C":4,"R":4}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(17,10,1,'{"D":4,"E":4,"G":4,"L":4,"S":4}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(18,11,1,'{"C":4,"H":4,"N":4,"W":4}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(19,12,1,'{"C":4,"H":4,"N":4,"W":4}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(20,13,1,'{"G":4,"K":4,"M":4,"N":4}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(21,14,1,'{"G":4,"K":4,"M":4,"N":4}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(22,15,1,'{"N":4}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(23,16,1,'{"N":4}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(24,17,1,'{"C":4,"F":4,"H":4,"KH":4,"KW":4,"N":4,"W":4}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(25,18,1,'{"N":4}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(26,19,1,'{"C":4,"H":4,"KH":4,"KW":4,"N":4,"W":4}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(27,20,1,'{"N":4}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(28,21,1,'{"D":4,"N":4,"V":4}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(29,22,1,'{"N":4}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(30,23,1,'{"N":4}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(31,24,1,'{"N":4}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(32,25,1,'{"N":4}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(33,26,1,'{"N":4}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(34,27,1,'{"N":4}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(35,28,1,'{"C":4,"R":4}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(36,29,1,'{"K":4,"M":4,"N":4}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(37,30,1,'{"N":4}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(38,31,1,'{"K":4,"M":4,"N":4}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(39,32,1,'{"K":4,"M":4,"N":4}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(40,33,1,'{"C":4,"H":4,"N":4,"W":4}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(41,34,1,'{"N":4}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(42,35,1,'{"N":4}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(43,36,1,'{"N":4}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(44,37,1,'{"N":4}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(45,38,1,'{"N":4}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(46,39,1,'{"N":4}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(47,40,1,'{"C":4,"R":4}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(48,41,1,'{"N":4}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(49,42,1,'{"N":4}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(50,43,1,'{"N":4}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(51,44,1,'{"N":4}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(52,45,1,'{"N":4}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(53,46,1,'{"N":4}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(54,47,1,'{"C":4,"R":4}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(55,48,1,'{"N":4}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(56,49,1,'{"N":4}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(57,50,1,'{"C":4,"R":4}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(58,51,1,'{"N":4}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(59,52,1,'{"C":4,"R":4}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(60,53,1,'{"N":4}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(61,54,1,'{"D":4,"E":4,"G":4,"L":4,"S":4}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(62,55,1,'{"C":4,"H":4,"N":4,"W":4}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(63,56,1,'{"C":4,"F":4,"H":4,"KH":4,"KW":4,"N":4,"W":4}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(64,57,1,'{"K":4,"M":4,"N":4}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(65,58,1,'{"K":4,"M":4,"N":4}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(66,59,1,'{"C":4,"H":4,"N":4,"W":4}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(67,31,1,'{"K":64,"M":64,"N":64}','cpu:sse2',1,'warm','[]');
INSERT INTO "workloads" VALUES(68,31,1,'{"K":64,"M":96,"N":64}','cpu:sse2',1,'warm','[]');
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
