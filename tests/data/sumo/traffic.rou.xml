<routes>
    <vType id="car" vClass="passenger" emissionClass="HBEFA3/PC_G_EU4"/>
    <vType id="truck" vClass="truck" emissionClass="HBEFA3/HDV" speedFactor="normc(0.85,0.15,0.6,1.2)"/>
    <route id="through" edges="entry bridge village exit"/>
    <flow id="car" type="car" route="through" end="200" period="4" departLane="random" departSpeed="12"/>
    <flow id="truck" type="truck" route="through" end="200" period="2.5" departLane="random" departSpeed="12"/>
</routes>
