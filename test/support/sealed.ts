import { render } from '../../src/render/render';
import { build } from '../../src/render/build';
import { toYaml } from '../../src/render/output/yaml';
import { sealedPath } from '../../src/model/instance';
import { RECORD_ANNOTATION, recordOf, withReceipt } from '../../src/render/secrets/sealed-file';
import { mustBeSealed, sealable } from '../../src/render/secrets/sops';
import { BEFORE_SEALING } from '../../src/model/catalog';
import { Diagnostics } from '../../src/model/diagnostics';
import { readInputs } from '../../src/repo/read-inputs';
import { tempFleet } from './folder';

const CIPHERTEXT = 'ENC[AES256_GCM,data:AA==,iv:AA==,tag:AA==,type:str]';

/** Looks sealed to synthesis, which has no key. The conformance tests use the real `sops`. */
export function mockSealedFile(need, namespace) {
  const annotations = { [RECORD_ANNOTATION]: JSON.stringify(recordOf(need)) };
  const secret = {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name: need.name, namespace, annotations },
    stringData: Object.fromEntries(need.keys.map((key) => [key, CIPHERTEXT])),
  };
  return withReceipt(`${toYaml(secret)}sops:\n    mac: ${CIPHERTEXT}\n`);
}

/** A fleet's `files`, and a mock of each sealed file that its instances must have. */
export function withSealed(files) {
  const diagnostics = new Diagnostics();
  const inputs = readInputs(tempFleet(files), [], diagnostics);
  const sealed = build({ ...inputs, sealed: BEFORE_SEALING }, diagnostics)
    .members.filter(({ instance }) => instance.spec.secrets.provider === 'sops')
    .map(({ instance }) => render(instance))
    .flatMap(({ instance, secrets, values }) =>
      sealable(secrets, values)
        .filter(mustBeSealed)
        .map((need) => [
          `secrets/${sealedPath(instance, need.name)}`,
          mockSealedFile(need, instance.namespace),
        ]),
    );
  return { ...files, ...Object.fromEntries(sealed) };
}
